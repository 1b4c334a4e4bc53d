@goal-24
Feature: Nothing invented
  A restored transcript shows what was stored, and restoring does nothing else.

  Boundary: What the follow window does during a run is goal 33's.

  Background:
    Given the editor must not ask to press ENTER
    And a file "tides.lua" containing:
      """
      local opens = 6
      local closes = 18
      -- rewritten since
      """

  Scenario: An edit shows its stored diff, and no tool runs, file opens or window moves
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And a file "notes.txt" containing:
      """
      one
      two
      """
    When I run ":edit +2 notes.txt"
    And I run Lua:
      """
      source, opened = vim.api.nvim_get_current_win(), {}
      vim.api.nvim_create_autocmd({ "BufNew", "BufReadPre" }, {
        pattern = "*.{lua,txt}",
        callback = function(event) table.insert(opened, event.file) end,
      })
      """
    And I run ":Pi resume"
    Then Pi is idle
    And the transcript contains "edit tides.lua · +1 -1\n 1 local opens = 6\n-2 local closes = 18\n+2 local closes = 21\n 3 return"
    And the transcript does not contain "rewritten since"
    And the file "tides.lua" contains "closes = 18"
    And the file "checked.txt" does not exist
    And the model was called 0 times
    And the Lua expression "#opened == 0 and #vim.api.nvim_list_wins() == 3" is true
    And the Lua expression "vim.api.nvim_get_current_win() == source" is true
    And the cursor is on a line with "two"

  Scenario: The follow window stays where it is
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And the editor is 200 columns by 30 rows
    When I run ":Pi follow"
    And I run ":Pi resume"
    Then Pi is idle
    And the transcript contains "edit tides.lua · +1 -1"
    And the screen shows "This window follows"
    And the Lua expression "vim.fn.bufexists('tides.lua') == 0" is true

  Scenario: An edit with no stored diff shows none
    Given Pi has the stored session "fixtures/sessions/no-diff.jsonl"
    And the editor is 80 columns by 40 rows
    When I run ":Pi resume"
    Then the screen shows "edit tides.lua · no diff stored"
    And the transcript does not contain "closes = 21"

  Scenario: A call with no result says so, and is not run
    Given Pi has the stored session "fixtures/sessions/no-result.jsonl"
    When I run ":Pi resume"
    Then Pi is idle
    And the screen shows "○ bash touch checked.txt && seq 701 703 · no result"
    And the file "checked.txt" does not exist
