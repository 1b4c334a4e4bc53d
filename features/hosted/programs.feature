@hosted
Feature: A program that wants the terminal gets one of Neovim's

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the extension "../fixtures/programs.ts"

  Scenario Outline: The extension gets its <result>
    When I run ":Pi prompt"
    And I press "/<command><C-s>"
    Then the screen shows "Your port?"
    When I press "Brest<CR>"
    Then the screen shows "gave <gives>"
    And the screen does not show "Your port?"
    When I type "next"
    Then the prompt is "next"

    Examples:
      | result                      | command  | gives    |
      | status, while Pi is blocked | blocking | 5        |
      | output                      | captured | to Brest |
      | end, while Pi goes on       | waiting  | 0        |

  Scenario: One that an open component starts comes first, and a paste into it is not kept
    When I run ":Pi /launcher"
    And Pi is settled
    And I press "e"
    And the screen shows "Your port?"
    And I paste:
      """
      secret
      """
    And I press "<CR>"
    Then the screen shows "Launcher has 7"
    When I run ":Pi abort"
    And Pi is idle
    And I run ":new"
    And I press "."
    Then the screen does not show "secret"

  Scenario: The user's autocommands for terminals change no mode
    When I run ":autocmd TermOpen * startinsert"
    And I run ":autocmd TermClose * execute 'bdelete!' expand('<abuf>')"
    And I run ":Pi /waiting"
    And I press "0"
    And the screen shows "waits for :Pi answer"
    Then the Lua expression "vim.fn.mode() == 'n'" is true
    When I run ":Pi prompt"
    And I press "<C-q>"
    And the screen shows "Your port?"
    And I press "<CR>"
    And Pi is idle
    And I type "next"
    Then the prompt is "next"

  Scenario: One that is missing fails as it does for Node, and one that ends at once leaves its words
    When I run ":Pi /missing"
    Then the screen shows "gave ENOENT"
    When I run ":Pi /brief"
    Then the Lua expression "vim.fn.execute('messages'):find('Fair winds') ~= nil" is true

  Scenario: :Pi abort ends it, although Pi is blocked
    When I run ":Pi /blocking"
    And the screen shows "Your port?"
    And I run ":Pi abort"
    Then the screen shows "gave "
    And the screen does not show "Your port?"
    And Pi is idle

  Scenario: The editor can be quit while Pi is blocked by one
    When I run ":Pi /blocking"
    And the screen shows "Your port?"
    And I run ":qall!"
    Then the editor exits with code 0
    And the shell command "ls $TMPDIR" does not print "pivi-terminal"

  Scenario: It gets the user's editor, which the model's commands do not
    Given a program "my-editor" that prints "Editing"
    And the environment variable "EDITOR" is "my-editor"
    When I run ":Pi /edit"
    Then Pi notified "gave 0"
    And the program "my-editor" was called with "notes.txt"

  Scenario: What a program prints never gets among Pi's records
    When I run ":Pi /forge"
    Then the screen shows "gave 0"
    And the screen does not show "Forged"
    And Pi logged "Forged"
