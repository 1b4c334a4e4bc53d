@goal-9
Feature: Failed calls
  A failed call gives its reason on its line, and its cause below. The rest is folded, and in the detail view.

  Boundary: The cause is picked by the look of common test runners and compilers. Of any other output it is the errors and the end.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: A failed command gives its exit code and its last lines, and all its output is in the detail view
    Given a file "check.sh" containing:
      """
      echo "compiling the first part"
      seq 701 720
      echo "the second part is broken"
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
      ✗ bash sh check.sh · exited with code 3 · 17 more lines
      │ 717
      │ 718
      │ 719
      │ 720
      │ the second part is broken

      That failed.
      """
    And "exited with code 3" is highlighted as "PiviFailed"
    And the tool "bash" failed with "exited with code 3"
    And the screen does not show "compiling the first part"
    When I run ":Pi detail"
    Then the screen shows "command: sh check.sh"
    And the screen shows "compiling the first part"
    When I press "G"
    Then the screen shows "the second part is broken"

  Scenario: A failed test shows its message from the middle of the output, also when it is restored
    Given a file "report.txt" containing:
      """
      === RUN   TestCount
          count_test.go:52: got 3, want 4
      --- FAIL: TestCount (0.00s)
      """
    And the model calls "bash" with:
      """
      {"command": "seq 50; cat report.txt; seq -f 'ok %g' 50; echo FAIL; exit 1"}
      """
    And the model replies "That failed."
    When I run ":Pi ask Check"
    Then the tool "bash" failed with "want 4"
    And the screen shows "│     count_test.go:52: got 3, want 4"
    And Pi is idle
    When the editor is restarted
    And I run ":Pi resume"
    Then the screen shows:
      """
      · exited with code 1
      │     count_test.go:52: got 3, want 4
      │ --- FAIL: TestCount (0.00s)
      │ ⋯ 102 more lines

      That failed.
      """

  Scenario: An error of several lines shows them, without the arguments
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
      │   - path: missing
      │ ⋯ 6 more lines
      ✗ no_such_tool · Tool no_such_tool not found

      That failed.
      """
    And the screen does not show "wrong-argument.txt"
    And the tool "read" failed with "path: missing"
    And the tool "no_such_tool" failed with "not found"
    When I go to the transcript
    And I go to the line with "Validation failed"
    And I press "K"
    Then the screen shows "file: wrong-argument.txt"
    And the Lua expression "vim.bo.filetype ~= 'pivi' and vim.fn.search('path: missing', 'n') > 0" is true

  Scenario: A long reason is not cut
    Given a file "notes.txt" containing:
      """
      apples
      """
    And the model calls "edit" with:
      """
      {"path": "notes.txt", "edits": [{"oldText": "pears", "newText": "plums"}]}
      """
    And the model replies "That failed."
    When I run ":Pi ask Edit"
    Then the tool "edit" failed with "Could not find the exact text"
    And the screen shows "That failed."
    And the screen shows "newlines."
