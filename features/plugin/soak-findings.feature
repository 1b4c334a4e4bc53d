Feature: Typing survives rare orders of events

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: A write spares a line that the user saved meanwhile, also after :<command>
    Given a file "a.txt" containing:
      """
      one
      """
    And the model holds its next reply after "theirs"
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "one\ntheirs\n"}
      """
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "one\nboth\n"}
      """
    And the model replies "Written."
    When I run ":edit a.txt"
    And I run ":Pi ask Write"
    And the model is holding
    And I press "omine<Esc>"
    And I run ":write"
    And I run ":<command>"
    And the model is released
    Then Pi is idle
    And the tool "write" failed with "was changed by the user at line 2"
    And request 2 matches "was changed by the user at line 2"
    And the file "a.txt" contains "one\nboth"

    Examples:
      | command                                             |
      | edit                                                |
      | bdelete                                             |
      | bwipeout                                            |
      | call writefile(['more'], 'a.txt', 'a') \| checktime |

  Scenario: A write spares text that the model has not read, also if the user saves it meanwhile
    Given a file "a.txt" containing:
      """
      one
      """
    And the model holds its next reply after "theirs"
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "one\ntheirs\n"}
      """
    And the model replies "Refused."
    When I run ":edit a.txt"
    And I press "omine<Esc>"
    And I run ":Pi ask Write"
    And the model is holding
    And I run ":write"
    And the model is released
    Then the tool "write" failed with "changes that you have not read"
    And the file "a.txt" contains "one\nmine"
