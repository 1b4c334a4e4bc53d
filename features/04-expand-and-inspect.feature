@goal-4
Feature: Expand and inspect
  Neovim's own fold keys open and close an entry, and a float shows all of it.

  Boundary: Folding plugins that replace the manual folds are not tried.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 40 rows
    And the model calls "bash" with:
      """
      {"command": "seq 701 703\n# a remark that is far too long to fit on the one line that a finished call gets, up to its last word", "timeout": 55}
      """
    And the model also calls "bash" with:
      """
      {"command": "seq 801 803"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "All done."
    And Pi is idle

  Scenario: The fold keys work on one entry, or on all
    When I go to the transcript
    And I go to the line with "seq 701"
    And I press "zo"
    Then the screen shows "│ 702"
    And the screen does not show "802"
    When I press "jzc"
    Then the screen does not show "702"
    When I press "jza"
    Then the screen shows "│ 802"
    And the screen does not show "702"
    When I press "zR"
    Then the screen shows "│ 702"
    When I press "zM"
    Then the screen shows "✓ bash seq 801 803 · 3 lines"
    And the screen does not show "702"
    And the screen does not show "802"

  Scenario: The detail of the entry under the cursor floats, with all its arguments and its result
    When I go to the transcript
    And I go to the line with "seq 701"
    Then the screen does not show "last word"
    When I run ":Pi detail"
    Then the Lua expression "vim.api.nvim_win_get_config(0).relative == 'editor'" is true
    And the screen shows "last word"
    And the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), '\\n')" equals:
      """
      Arguments
      command:
        seq 701 703
        # a remark that is far too long to fit on the one line that a finished call gets, up to its last word
      timeout: 55

      Result
      701
      702
      703
      """
    When I press "q"
    Then the screen does not show "Arguments"
    And the cursor is on a line with "bash seq 701"

  Scenario: From elsewhere it is the newest call's, and it goes when the user leaves it
    When I run ":Pi detail"
    Then the screen shows "command: seq 801 803"
    And the screen shows "802"
    When I press "<C-w>p"
    Then the screen does not show "Arguments"
