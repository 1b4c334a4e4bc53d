@goal-17
Feature: Steer and follow up
  During a run, a steer reaches the next model call and a follow-up waits for the run's end.

  Boundary: Pi's default queue modes only: one steer and one follow-up at a time.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: A steer overtakes a follow-up that was sent before it
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "echo looked"}
      """
    And the model calls "bash" with:
      """
      {"command": "echo turned"}
      """
    And the model replies "The run is over."
    And the model replies "And the summary."
    When I run ":Pi ask Start the work"
    And the model is holding
    And I run ":Pi follow-up Then summarize"
    And I run ":Pi steer Turn left"
    And Pi is settled
    And the model is released
    Then Pi is idle
    And the model was called 4 times
    And request 1 does not match "Turn left|Then summarize"
    And request 2 matches "(?s)looked.*Turn left"
    And request 3 does not match "Then summarize"
    And request 4 matches "(?s)The run is over\..*Then summarize"
    And every request begins with the one before
    And the session file contains "Turn left"
    And the session file contains "Then summarize"
    And the transcript is:
      """
      Start the work

      bash echo looked · 1 line
      looked

      Turn left

      bash echo turned · 1 line
      turned

      The run is over.

      Then summarize

      And the summary.
      """

  Scenario: With no run under way, each starts one
    Given the model replies "First." when sent "A steer"
    And the model replies "Second." when sent "A follow-up"
    When I run ":Pi steer A steer"
    And Pi is idle
    And I run ":Pi follow-up A follow-up"
    Then the screen shows "Second."
    And the session file contains "A steer"
    And the session file contains "A follow-up"
