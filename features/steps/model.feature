@steps
Feature: The steps that script the model and drive Pi with no editor

  Scenario: Thinking, tool calls and replies
    Given a file "a.txt" containing:
      """
      apples
      """
    And the model thinks "Look first."
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model also calls "write" with:
      """
      {"path": "b.txt", "content": "pears"}
      """
    And the model replies:
      """
      Both are "done".
      Anything else?
      """
    When Pi is prompted with "Read \"a\",\nthen write."
    Then Pi is idle
    And the model was called 2 times
    And every request begins with the one before
    And the model was offered the tool "bash"
    And the model was sent "Read \"a\",\nthen write."
    And the model was not sent "plums"
    And the tool "read" returned "apples"
    And the file "b.txt" contains "pears"
    And request 1 does not match "app\w+s"
    And request 2 matches "app\w+s"
    And the session file contains "Look first."
    And the session file contains "Both are \"done\".\nAnything else?"
    And the session file does not contain "plums"

  Scenario: Holds, chosen replies and failures
    Given Pi has the settings:
      """
      {"retry": {"enabled": false}}
      """
    And the model replies "For the third." when sent "third"
    And the model holds its next reply
    And the model replies "Held at the start."
    When Pi is prompted with "first"
    Then the model is holding
    And Pi is settled
    And the model was called 1 time
    When the model is released
    Then the session file contains "Held at the start."
    And Pi is idle
    Given the model holds its next reply after "Held in"
    And the model replies "Held in the middle."
    When Pi is prompted with "second"
    Then the model is holding
    And the session file does not contain "the middle"
    When the model is released
    And Pi is idle
    And Pi is prompted with "third"
    Then the session file contains "For the third."
    And Pi is idle
    Given the model fails with "overloaded"
    When Pi is prompted with "fourth"
    Then the session file contains "overloaded"
    And the model was called 4 times
    And Pi has 1 running process
    When Pi is killed
    Then Pi has 0 running processes
    And Pi was started 1 time

  Scenario: An extension's dialogs
    Given Pi has the extension "fixtures/ask.ts"
    And the model replies "Noted."
    When Pi is prompted with "/ask"
    And I answer the dialog "Name" with "Kestrel"
    And I answer the dialog "Colour" with "green"
    And I answer the dialog "Sure?" with "yes"
    Then the model was sent "Kestrel likes green: true"
