Feature: Waiting for a picker
  Until a list is ready, a small window has the cursor. No key that is typed ahead reaches a file.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 120 columns by 30 rows
    And Pi has the extension "fixtures/extensions/slow-start.ts"
    And Pi has the stored session "fixtures/sessions/branched.jsonl"
    And a file "a.txt" containing:
      """
      one
      two
      """
    When I run ":edit a.txt"
    And I run ":Pi resume"

  Scenario Outline: Keys that are typed ahead of <command> are dropped
    When I run "<command>"
    Then the screen shows "waiting for Pi · <Esc> cancels"
    When I press "ddZZ2<CR>ix:qall!<CR>"
    Then the screen shows "keys are ignored until the list opens"
    Given a file "go-on" containing:
      """
      """
    Then the picker offers "<item>"
    When I press "dd"
    And I cancel the picker
    Then the screen does not show "cancels"
    And the Lua expression "vim.fn.bufname() == 'a.txt' and vim.fn.undotree().seq_last == 0" is true

    Examples:
      | command      | item         |
      | :Pi fork     | apple        |
      | :Pi rewind   | apple        |
      | :Pi /fork    | apple        |
      | :Pi model    | scripted/one |
      | :Pi thinking | off          |

  Scenario Outline: After <keys> no picker comes, and keys go to the file
    When I run ":Pi fork"
    And I press "<keys>"
    Then the screen shows "cancelled; nothing was changed"
    Given a file "go-on" containing:
      """
      """
    And Pi is idle
    When I press "Amine<Esc>"
    Then the buffer "a.txt" contains "onemine"
    And the screen does not show "Change a prompt"

    Examples:
      | keys   |
      | <Esc>  |
      | <C-c>  |
      | <C-w>p |

  Scenario: A paste is dropped too
    When I run ":Pi fork"
    And the screen shows "waiting for Pi"
    And I paste:
      """
      pasted
      words
      """
    Then the screen shows "keys are ignored until the list opens"
    Given a file "go-on" containing:
      """
      """
    When I cancel the picker
    Then the Lua expression "vim.fn.bufname() == 'a.txt' and vim.fn.undotree().seq_last == 0" is true

  Scenario: Whoever was typing in the prompt goes on typing
    When I run ":Pi"
    And I press "/thinking<C-s>"
    Then the screen shows "Thinking level: waiting for Pi"
    When I press "<Esc>"
    Then the screen shows "cancelled; nothing was changed"
    When I type "dd"
    Then the prompt is "dd"
    Given a file "go-on" containing:
      """
      """

  Scenario: A name that fits several models opens no picker under the user's keys
    When I run ":Pi model scripted"
    And I press "Amine"
    Given a file "go-on" containing:
      """
      """
    Then the buffer "a.txt" contains "onemine"
    And Pi is idle
    And the Lua expression "vim.fn.execute('messages'):find('models match scripted') ~= nil and vim.fn.mode() == 'i'" is true

  Scenario: The wait ends with Pi, and the cause stays in sight
    When I run ":Pi rewind"
    And the screen shows "Rewind: waiting for Pi"
    And the file "../held" exists
    And I run ":lua vim.uv.kill(require('pivi.session.registry').active().child.pid, 'sigkill')"
    And Pi ends
    Then the editor reports the error "signal 9"
    And the screen does not show "waiting for Pi"
    And the screen shows "signal 9"
