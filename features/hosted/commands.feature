@hosted
Feature: The commands of Pi's terminal work in the editor

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 100 columns by 40 rows

  Scenario: A key is masked and stored by Pi alone, and /logout removes it
    When I run ":Pi prompt"
    And I press "/login groq<C-s>"
    Then the screen shows "Enter Groq API key"
    When I type "gsk-typed"
    And I paste:
      """
      -pasted
      """
    Then the screen shows "> ••••••••••••••••"
    When I press "<C-\><C-n>"
    Then the screen does not show "gsk-"
    When I press "i"
    And Pi is settled
    And I press "<CR>"
    Then the file "~/.pi/agent/auth.json" contains "gsk-typed-pasted"
    And the transcript contains "Saved API key for Groq"
    When I run ":new"
    And I press "."
    And I run ":wshada! all.shada"
    Then the Lua expression "not (vim.fn.getline(1) .. vim.fn.execute('registers | messages | history all')):find('pasted')" is true
    And the shell command "grep -rlE 'typed|pasted' ~ . | grep -v auth.json; echo end" does not print "/"
    And Pi did not log "gsk-"
    When I run ":Pi /logout"
    And the screen shows "Groq"
    And Pi is settled
    And I press "<CR>"
    Then the file "~/.pi/agent/auth.json" does not contain "gsk-"

  Scenario: A first user with no model is offered the login
    Given Pi has the extension "../fixtures/logged-out.ts"
    When I run ":Pi"
    And I answer the dialog "Pi has no model. Log in?" with "Yes"
    Then the screen shows "Select authentication method"

  Scenario: :Pi abort ends a login
    When I run ":Pi /login groq"
    And the screen shows "Enter Groq API key"
    And I run ":Pi abort"
    Then Pi is idle
    And the screen does not show "Groq"

  Scenario: /settings changes Pi's own
    When I run ":Pi /settings"
    And the screen shows "Auto-compact"
    And I type "Block images"
    And Pi is settled
    And I press "<CR>"
    Then Pi's setting "images.blockImages" changes to "true"

  Scenario: /trust saves a decision
    When I run ":Pi /trust"
    And the screen shows "Do not trust"
    And Pi is settled
    And I press "<CR>"
    Then the file "~/.pi/agent/trust.json" contains "true"
    And the screen shows "Saved trust decision"

  Scenario: /session shows its page
    When I run ":Pi /session"
    Then the screen shows "Session Info"

  Scenario: An argument that Pi would send to the model is refused
    When I run ":Pi /settings theme"
    Then the screen shows "/settings takes no argument"
    And the prompt is "/settings theme"

  Scenario: Pi's own /mcp opens
    When I run ":Pi /mcp"
    Then the screen shows "<C-\\><C-n> leaves"
    And the screen shows "MCP servers"
