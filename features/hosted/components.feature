@hosted
Feature: An extension's component takes keys in a window, as a question does

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the extension "../fixtures/components.ts"

  Scenario: It has its colours, keys, a paste and the panel's width, and the user goes on typing after it
    When I run ":Pi prompt"
    And I press "/listen<C-s>"
    And Pi is settled
    Then the screen shows "Listener is 80 wide"
    When I press "a<Esc><Up><C-c><S-CR>"
    And I paste:
      """
      é
      """
    Then the screen shows "a|\\u001b|\\u001b[A|\\u0003|shift+enter|\\u001b[200~é\\u001b[201~"
    When the editor is 60 columns by 20 rows
    Then the screen shows "Listener is 60 wide"
    When I press "<C-\><C-n>"
    Then "Listener" is highlighted as "pivi_style_1__"
    When I press "i"
    And Pi is settled
    And I press "<CR>"
    Then the screen shows "result a|"
    And the screen does not show "Listener"
    When I type "next"
    Then the prompt is "next"

  Scenario: It waits while the user types in a file, and can be left and opened again
    Given the model holds its next reply
    And the model calls "listen" with:
      """
      {}
      """
    And the model replies "Heard."
    When I run ":edit notes.txt"
    And I run ":Pi ask Listen"
    And the model is holding
    And I press "ione "
    And the model is released
    Then the screen shows ":Pi answer: session 1: components.ts"
    When I press "two<CR><Esc>"
    Then the buffer "notes.txt" contains "one two\n"
    When I run ":Pi answer"
    And Pi is settled
    And I press "x<C-\><C-n><C-w>p"
    Then the screen does not show "Listener"
    When I run ":Pi answer"
    And Pi is settled
    And I press "y<CR>"
    Then the tool "listen" returned "result x|y"
    And the screen shows "Heard."
    And the Lua expression "vim.fn.bufname() == 'notes.txt' and vim.fn.mode() == 'n'" is true

  Scenario: A key that was meant for one component does not reach the next
    When I run ":Pi /twice"
    And Pi is settled
    And I press "<CR><CR>late"
    And Pi is settled
    Then the screen shows "Second is 80 wide"
    And the screen shows "got \"\""

  Scenario: Nor does one that comes before the user has paused
    When I run ":Pi /twice"
    And Pi is settled
    And I run Lua:
      """
      require("pivi.ui.attention").BOUNCE_MS = 60000
      """
    And I press "<CR>"
    And the screen shows "Second is 80 wide"
    And I type "late"
    And I paste:
      """
      too
      """
    And I run ":lua require('pivi.ui.attention').BOUNCE_MS = 1"
    And I press "ik"
    Then the screen shows "got \"k\""

  Scenario: One that ends by itself keeps the keys until the user pauses
    When I run ":edit notes.txt"
    And I press "iwords<Esc>"
    And I run ":Pi /listen"
    And Pi is settled
    And I run Lua:
      """
      require("pivi.features.extension_ui.components").TYPING_MS = math.huge
      require("pivi.ui.attention").BOUNCE_MS = 60000
      """
    And I press "!"
    And the Lua expression "require('pivi.features.extension_ui.components').of(require('pivi.session.registry').active()).lingering ~= nil" is true
    And I press "dd"
    And I run ":Pi stop"
    Then the screen does not show "Listener"
    And the buffer "notes.txt" contains "words"

  Scenario: :Pi abort ends one that ignores Escape, and its run
    Given the model calls "listen" with:
      """
      {}
      """
    When I run ":Pi ask Listen"
    And Pi is settled
    Then the screen shows "Listener"
    When I run ":Pi abort"
    Then Pi is idle
    And the screen does not show "Listener"

  Scenario: The editor can be quit while a run waits for one, and the extensions are shut down
    Given a file "~/.pi/agent/extensions/tidy.ts" containing:
      """
      import { writeFileSync } from "node:fs";
      export default (pi) => pi.on("session_shutdown", () => writeFileSync("tidied", ""));
      """
    And the model calls "listen" with:
      """
      {}
      """
    When I run ":Pi ask Listen"
    And Pi is settled
    And I run ":qall"
    Then the editor exits with code 0
    And the file "tidied" exists
    And the model was called 1 time

  Scenario: A dialog that it opens comes first, and then it has the keys again
    When I run ":Pi /listen"
    And Pi is settled
    And I press "?"
    And I choose "Yes" in the picker
    And Pi is settled
    And I press "z"
    Then the screen shows "got \"sure true|z\""

  Scenario: An overlay has its own place in the editor
    When I run ":Pi /corner"
    And Pi is settled
    And I press "k"
    Then the screen shows "Corner is 20 wide"
    And the screen shows "got \"k\""
    And the Lua expression "vim.deep_equal(vim.api.nvim_win_get_position(0), { 0, 0 })" is true

  Scenario: An overlay that takes no keys shows only in the panel
    When I run ":Pi prompt"
    And I press "/passive<C-s>"
    Then the screen shows "Just looking"
    When I type "words"
    Then the prompt is "words"
    When I press "<Esc><C-w>t"
    Then the screen does not show "Just looking"
    When I go to the prompt
    Then the screen shows "Just looking"
    When I run ":Pi abort"
    Then the screen does not show "Just looking"

  Scenario: A command that was typed with its menu open still opens its component
    When I run ":Pi prompt"
    And Pi is idle
    And I type "/liste"
    And the screen shows "extension"
    And I press "n<C-s>"
    And Pi is settled
    And I press "k"
    Then the screen shows "got \"k\""

  Scenario: No control sequence of its own has an effect
    When I run ":let g:requests = 0 | autocmd TermRequest * let g:requests += 1"
    And I run ":Pi /controls"
    And Pi is settled
    Then the screen shows "component abcde"
    And the Lua expression "vim.g.requests == 0 and vim.b.term_title ~= 'Retitled'" is true
    When I run ":Pi abort"
    Then the screen shows "widget abcde"

  Scenario: With a Pi that is not as assumed, pivi works without components and says so
    Given a file "~/.pi/agent/extensions/later.ts" containing:
      """
      import { InteractiveMode } from "@earendil-works/pi-coding-agent";
      export default () => { delete InteractiveMode.prototype.showAuthPrompt; };
      """
    And the model replies "Hello."
    When I run ":Pi ask Hi"
    Then the transcript contains "are off with this Pi: no InteractiveMode.showAuthPrompt"
    And the screen shows "Hello."
    When I run ":Pi /listen"
    Then the screen shows "result undefined"
    When I run ":Pi /login"
    Then the screen shows "/login is off with this Pi"
