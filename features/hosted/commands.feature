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
    And the transcript contains "Removed stored API key for Groq"

  Scenario: What an extension's provider asks for is masked, also in its error
    Given Pi has the extension "../fixtures/provider-login.ts"
    When I run ":Pi /login acme"
    And the screen shows "Paste your token"
    And I type "tok"
    Then the screen shows "> •••"
    When Pi is settled
    And I press "<CR>"
    Then the editor reports the error "• is wrong"

  Scenario: A component waits for a login, and no command opens over it
    Given Pi has the extension "../fixtures/components.ts"
    And the model holds its next reply
    And the model calls "listen" with:
      """
      {}
      """
    When I run ":Pi ask Listen"
    And the model is holding
    And I run ":Pi /login groq"
    And the screen shows "Enter Groq API key"
    And the model is released
    And the screen shows "listen · running"
    And I type "gsk"
    Then the screen shows "> •••"
    When I press "<Esc>"
    Then the screen shows "got \"\""
    When I run ":Pi /settings"
    Then the screen shows "components.ts is open"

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

  Scenario: A page leaves the cursor to a user who has gone on typing
    When I run ":Pi /session"
    And I press "iwords"
    Then the transcript contains "Session Info"
    And the Lua expression "vim.fn.mode() == 'i' and vim.fn.getline(1) == 'words'" is true

  Scenario: An argument that Pi would send to the model is refused
    When I run ":Pi /settings theme"
    Then the screen shows "/settings takes no argument"
    And the prompt is "/settings theme"

  Scenario: Pi's own /mcp opens
    When I run ":Pi /mcp"
    Then the screen shows "<C-\\><C-n> leaves"
    And the screen shows "MCP servers"

  Scenario Outline: <command> with no model offers the login, also after a no
    Given Pi has the extension "../fixtures/logged-out.ts"
    When I run ":Pi"
    And I answer the dialog "Pi has no model. Log in?" with "No"
    And Pi is idle
    And I run "<command>"
    And I answer the dialog "Pi has no model. Log in?" with "Yes"
    Then the screen shows "Select authentication method"

    Examples:
      | command           |
      | :Pi model         |
      | :Pi model sonnet  |
      | :Pi /model        |
      | :Pi thinking      |
      | :Pi thinking high |
      | :Pi compact       |

  Scenario Outline: <command> as the first command with no model offers the login
    Given Pi has the extension "../fixtures/logged-out.ts"
    When I press "iwords<Esc>"
    And I run "<command>"
    And I answer the dialog "Pi has no model. Log in?" with "Yes"
    Then the screen shows "Select authentication method"

    Examples:
      | command        |
      | :Pi model      |
      | :Pi edit Shout |

  Scenario Outline: <command> with no model is refused, and offers the login
    Given Pi has the extension "../fixtures/logged-out.ts"
    When I run ":Pi"
    And I answer the dialog "Pi has no model. Log in?" with "No"
    And Pi is idle
    And I run "<command> my words"
    Then the editor reports the error "Pi has no model"
    When I answer the dialog "Pi has no model. Log in?" with "Yes"
    Then the screen shows "Select authentication method"

    Examples:
      | command  |
      | :Pi ask  |
      | :Pi help |
