@goal-11
Feature: Motions
  Keys move between entries and tool calls, and from an entry to what it is about.

  Boundary: A count that is too large stops at the last entry that fits.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 40 rows
    And a file "notes.txt" containing:
      """
      apples
      pears
      plums
      """
    And the model thinks "Look first."
    And the model calls "read" with:
      """
      {"path": "notes.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "notes.txt", "edits": [{"oldText": "plums", "newText": "figs"}]}
      """
    And the model also calls "bash" with:
      """
      {"command": "seq 3000"}
      """
    And the model replies "All done.\nTruly."
    When I run ":Pi ask Work"
    Then the screen shows "Truly."
    And Pi is idle
    And I go to the transcript

  Scenario: From entry to entry
    When I press "gg]]"
    Then the cursor is on a line with "Thinking"
    When I press "2]]"
    Then the cursor is on a line with "edit notes.txt"
    When I press "[["
    Then the cursor is on a line with "read notes.txt"
    When I press "99]]"
    Then the cursor is on a line with "All done."
    When I press "j[["
    Then the cursor is on a line with "All done."
    When I press "4[["
    Then the cursor is on a line with "Thinking"
    And the screen does not show "apples"
    When I press "<C-o>"
    Then the cursor is on a line with "All done."

  Scenario: From tool call to tool call, also in a selection
    When I press "gg]t"
    Then the cursor is on a line with "read notes.txt"
    When I press "2]t"
    Then the cursor is on a line with "bash seq 3000"
    When I press "G[t"
    Then the cursor is on a line with "bash seq 3000"
    When I press "2[t"
    Then the cursor is on a line with "read notes.txt"
    When I press "V]tjjy"
    Then the Lua expression "vim.fn.getreg('0'):match('^read notes.*%+3 figs\\n$') ~= nil" is true

  Scenario: To an entry's file, its first change and its full output
    When I press "gg]t<CR>"
    Then the Lua expression "vim.fn.expand('%:t') == 'notes.txt' and vim.fn.line('.') == 1" is true
    When I go to the transcript
    And I press "]t<CR>"
    Then the Lua expression "vim.fn.expand('%:t') == 'notes.txt' and vim.fn.line('.') == 3" is true
    When I go to the transcript
    And I press "gd"
    Then the Lua expression "vim.wo.diff and vim.fn.getline('.') == 'figs'" is true
    When I press "q]tgo"
    Then the Lua expression "vim.fn.line('$') == 3000 and vim.fn.getline(1) == '1'" is true
    When I press "qgd"
    Then the screen shows "no diff in this entry"
