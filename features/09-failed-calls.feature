@goal-9
Feature: Failed calls
  A failed call is one line with its reason. The rest is in the detail view.

  Boundary: For a tool other than bash, the reason is the first line of its error, whatever that says.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: A failed command gives its exit code, and its output is in the detail view
    Given a file "check.sh" containing:
      """
      echo "compiling the first part"
      echo "the second part is broken" >&2
      exit 3
      """
    And the model calls "bash" with:
      """
      {"command": "sh check.sh"}
      """
    And the model replies "That failed."
    When I run ":Pi ask Check"
    Then the screen shows:
      """
      ✗ bash sh check.sh · exited with code 3

      That failed.
      """
    And "exited with code 3" is highlighted as "PiviFailed"
    And the tool "bash" failed with "exited with code 3"
    And the screen does not show "the second part is broken"
    When I run ":Pi detail"
    Then the screen shows "command: sh check.sh"
    And the screen shows "compiling the first part"
    And the screen shows "the second part is broken"

  Scenario: An error of several lines shows its first
    Given the model calls "read" with:
      """
      {"file": "wrong-argument.txt"}
      """
    And the model also calls "no_such_tool" with:
      """
      {}
      """
    And the model replies "That failed."
    When I run ":Pi ask Read"
    Then the screen shows:
      """
      ✗ read · Validation failed for tool "read"
      ✗ no_such_tool · Tool no_such_tool not found

      That failed.
      """
    And the screen does not show "path: missing"
    And the tool "read" failed with "path: missing"
    And the tool "no_such_tool" failed with "not found"
    When I go to the transcript
    And I go to the line with "Validation failed"
    And I press "K"
    Then the screen shows "file: wrong-argument.txt"
    And the screen shows "path: missing"
