Feature: Pi dies, or its provider fails
  The state shows, what waited ends, and the conversation can go on.
  25-restart.feature kills Pi in mid-answer.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Pi is killed while a tool runs
    Given the model calls "bash" with:
      """
      {"command": "sleep 600 & echo yes > started; wait"}
      """
    And the model replies "Back."
    When I run ":Pi ask Go"
    And the file "started" contains "yes"
    And Pi is killed
    Then the editor reports the error "Pi ended (signal 9)"
    And the screen shows "✗ exited"
    And the screen shows "○ bash"
    When I run ":Pi restart"
    And I run ":Pi ask Again"
    Then the screen shows "Back."
    And request 2 matches "(?s)Go.*Again"

  Scenario: Pi retries, and a message that is sent meanwhile is delivered
    Given Pi has the settings:
      """
      {"retry": {"baseDelayMs": 1}}
      """
    And the model fails with "529 overloaded"
    And the model holds its next reply
    And the model replies "Second try."
    And the model replies "Heard you." when sent "Meanwhile"
    When I run ":Pi ask Go"
    Then the screen shows "retrying 1/3"
    When the model is holding
    And I run ":Pi ask Meanwhile"
    And the model is released
    Then the screen shows "Heard you."
    And the screen shows "○ idle"
    And the transcript contains "Second try."

  Scenario: Pi gives up, and the next message works
    Given Pi has the settings:
      """
      {"retry": {"baseDelayMs": 1, "maxRetries": 1}}
      """
    And the model fails with "529 overloaded"
    And the model fails with "503 still overloaded"
    And the model replies "Back."
    When I run ":Pi ask Go"
    Then the screen shows "The model failed: 503 still overloaded"
    And the screen shows "○ idle"
    When I run ":Pi ask Again"
    Then the screen shows "Back."

  Scenario Outline: An abort ends the wait for a retry, and gives back what was <state>
    Given Pi has the settings:
      """
      {"retry": {"baseDelayMs": 60000}}
      """
    And the model fails with "529 overloaded"
    When I run ":Pi ask Go"
    Then the screen shows "retrying 1/3"
    When I run "<first>"
    And <then>
    Then the screen shows "○ idle"
    And the prompt is "Meanwhile"
    And the model was called 1 time

    Examples:
      | state      | first                                   | then              |
      | queued     | :Pi ask Meanwhile                       | I run ":Pi abort" |
      | on its way | :execute 'Pi ask Meanwhile' \| Pi abort | Pi is idle        |
