Feature: An extension that the scenario does not know

  Background:
    Given Pi has the extension "fixtures/wayward.ts"

  Scenario Outline: Dialogs are cancelled, and an extension may end Pi
    Given <place>
    And every dialog is cancelled
    And an extension may quit Pi
    When Pi is prompted with "/ask"
    Then Pi notified "Answers: false, undefined"
    When Pi is prompted with "/bye"
    Then Pi is idle
    And Pi was started 2 times
    And Pi has the command "bye"

    Examples:
      | place                   |
      | Pi is settled           |
      | Pi runs in its terminal |

  Scenario: A tool that cannot reach its server fails, and the model still answers
    Given Pi may try the network
    And a tool may refuse its arguments
    And the model calls "forecast" with:
      """
      {}
      """
    And the model replies "No forecast." to any other request
    When Pi is prompted with "Will it rain?"
    Then Pi is idle, if need be after an abort
    And the newest result of "forecast" contains "fetch failed"
    And the session file contains "No forecast."
    And the model was called at most 2 times
    And Pi's output is only records

  Scenario: A line that is too wide is an error, though Pi only cuts it off
    Given Pi runs in its terminal
    And every line must fit Pi's terminal
    When Pi is prompted with "/rule"
    Then the screen shows "界界界"
    When the editor is 59 columns by 24 rows
    Then Pi reports the error "it takes 60 columns, and has 59"
