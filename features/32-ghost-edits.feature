@goal-32
Feature: Ghost edits
  While an edit's arguments stream, the coming text shows in the buffer as virtual text.

  Boundary: Only the newest 100 parts of an edit and the last 12 lines of a long text show, and only in a buffer that is loaded or followed.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 30 rows
    And a file "a.txt" containing:
      """
      one
        two
      three
      """
    When I run ":edit a.txt"
    And I run ":let g:tick = b:changedtick"

  Scenario: The ghost grows, changes nothing, and gives way to the edit
    Given the model holds its next reply after "coming \"first\"\nsecond 🚀"
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "coming \"first\"\nsecond 🚀 line"}]}
      """
    And the model replies "Edited."
    When I run ":Pi ask Edit"
    Then the screen shows:
      """
        two
        coming "first"
      second 🚀
      three
      """
    And "coming" is highlighted as "PiviGhost"
    And "two" is highlighted as "PiviGhostOld"
    And the screen does not show "🚀 line"
    And the Lua expression "vim.b.changedtick == vim.g.tick and vim.fn.line('$') == 3" is true
    When the model is released
    Then Pi is idle
    And the buffer "a.txt" contains "second 🚀 line"
    And the Lua expression "#vim.iter(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })):filter(function(mark) return mark[4].virt_lines or mark[4].hl_group end):totable() == 0" is true

  Scenario: Text that is indented with tabs keeps its indent
    Given the model holds its next reply after "inner"
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "three", "newText": "outer\n\tinner line"}]}
      """
    And the model replies "Edited."
    When I run ":setlocal tabstop=4"
    And I run ":Pi ask Edit"
    Then "    inner" is highlighted as "PiviGhost"
    When the model is released
    Then the screen shows "Edited."

  Scenario: It goes when the call fails
    Given the model holds its next reply after "coming"
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "coming"}, {"oldText": "absent", "newText": "x"}]}
      """
    And the model replies "It failed."
    When I run ":Pi ask Edit"
    And the screen shows "  coming"
    And the model is released
    Then the screen shows "It failed."
    And the tool "edit" failed with "Could not find edits[1]"
    And the screen does not show "coming"
    And the Lua expression "vim.b.changedtick == vim.g.tick" is true

  Scenario Outline: It goes when the run ends part-way
    Given the model holds its next reply after "coming"
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "coming soon"}
      """
    When I run ":Pi ask Write"
    And "coming" is highlighted as "PiviGhost"
    And I run ":Pi <command>"
    Then the screen does not show "coming"
    And the Lua expression "vim.b.changedtick == vim.g.tick" is true

    Examples:
      | command |
      | abort   |
      | stop    |
