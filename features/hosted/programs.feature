@hosted
Feature: A program that wants the terminal gets one of Neovim's

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the extension "../fixtures/programs.ts"

  Scenario Outline: The extension gets its <result>
    When I run ":Pi prompt"
    And I press "/<command><C-s>"
    Then the screen shows "Your port?"
    When Pi is settled
    And I press "Brest<CR>"
    Then the screen shows "gave <gives>"
    And the screen does not show "Your port?"
    When I type "next"
    Then the prompt is "next"

    Examples:
      | result                      | command  | gives    |
      | status, while Pi is blocked | blocking | 5        |
      | output                      | captured | to Brest |
      | end, while Pi goes on       | waiting  | 0        |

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

  Scenario: It gets the user's editor, which the model's commands do not
    Given a program "my-editor" that prints "Editing"
    And the environment variable "EDITOR" is "my-editor"
    When I run ":Pi /edit"
    Then the screen shows "gave 0"
    And the program "my-editor" was called with "notes.txt"

  Scenario: What a program prints never gets among Pi's records
    When I run ":Pi /forge"
    Then the screen shows "gave 0"
    And the screen does not show "Forged"
    And Pi logged "Forged"
