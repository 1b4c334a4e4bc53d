@goal-12
Feature: Drawing is free
  Looking at the transcript costs Pi nothing, and a delta touches only the end of its own entry.

  Boundary: This counts records and changed lines, not time.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Scrolling, folding and status queries send Pi nothing
    Given the model calls "bash" with:
      """
      {"command": "seq -f row%g. 500"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "All done."
    And Pi is idle
    When I note Pi's input and session files
    And I go to the transcript
    And I press "zRgg<C-f><C-d><C-e><C-b>250Gzz"
    Then the screen shows "row247."
    When I press "zMgg]t<C-w>_<C-w>="
    And I run Lua:
      """
      for _ = 1, 100 do
        assert(require("pivi").status().model)
        vim.cmd("redrawstatus!")
      end
      """
    Then the screen shows "500 lines"
    And Pi was sent nothing more

  Scenario: A delta changes only the last line of a long answer below a long history
    Given Pi has the extension "fixtures/extensions/confirm-end.ts"
    And the model calls "bash" with:
      """
      {"command": "seq 1500"}
      """
    And the model holds its next reply after "line 40"
    And the model replies "line 21.\nline 22.\nline 23.\nline 24.\nline 25.\nline 26.\nline 27.\nline 28.\nline 29.\nline 30.\nline 31.\nline 32.\nline 33.\nline 34.\nline 35.\nline 36.\nline 37.\nline 38.\nline 39.\nline 40.\nline 41.\nline 42.\nline 43.\nline 44.\nline 45.\nline 46.\nline 47.\nline 48.\nline 49.\nline 50.\nThe end."
    When I run ":Pi ask Count"
    Then the model is holding
    And Pi is settled
    And the screen shows "line 40"
    When I go to the transcript
    And I run Lua:
      """
      _G.last_row, _G.touched = vim.fn.line("$") - 1, {}
      vim.api.nvim_buf_attach(0, false, {
        on_lines = function(_, _, _, first, stop)
          table.insert(touched, { first = first, replaced = stop - first })
        end,
      })
      """
    And the model is released
    Then the transcript contains "The end."
    When I answer the dialog "End the answer?" with "Yes"
    Then Pi is idle
    And the screen shows "The end."
    And the Lua expression "last_row > 1520 and #touched > 0" is true
    And the Lua expression "vim.tbl_filter(function(change) return change.first < last_row or change.replaced > 1 end, touched)" equals:
      """
      {}
      """

  Scenario: The view stays while the user reads further up, and follows again from the end
    Given the model holds its next reply after "line 40"
    And the model replies "line 21.\nline 22.\nline 23.\nline 24.\nline 25.\nline 26.\nline 27.\nline 28.\nline 29.\nline 30.\nline 31.\nline 32.\nline 33.\nline 34.\nline 35.\nline 36.\nline 37.\nline 38.\nline 39.\nline 40.\nline 41.\nline 42.\nline 43.\nline 44.\nline 45.\nline 46.\nline 47.\nline 48.\nline 49.\nline 50.\nThe end."
    And the model replies "line 21.\nline 22.\nline 23.\nline 24.\nline 25.\nline 26.\nline 27.\nline 28.\nline 29.\nline 30.\nline 31.\nline 32.\nline 33.\nline 34.\nline 35.\nline 36.\nline 37.\nline 38.\nline 39.\nline 40.\nline 41.\nline 42.\nline 43.\nline 44.\nline 45.\nline 46.\nline 47.\nline 48.\nline 49.\nline 50.\nThe second end."
    When I run ":Pi ask Count"
    Then the screen shows "line 40"
    And Pi is settled
    When I go to the transcript
    And I press "4Gztjw"
    And I run ":let g:view = winsaveview()"
    And the model is released
    Then the transcript contains "The end."
    And Pi is idle
    And the screen does not show "The end."
    And the Lua expression "vim.deep_equal(vim.fn.winsaveview(), vim.g.view)" is true
    When I press "Gi"
    And I press "Again<C-s>"
    Then the screen shows "The second end."

  Scenario: The wheel holds the view of a transcript that the user is not in, and lets it go at the end
    Given the model holds its next reply after "line 40"
    And the model replies "line 21.\nline 22.\nline 23.\nline 24.\nline 25.\nline 26.\nline 27.\nline 28.\nline 29.\nline 30.\nline 31.\nline 32.\nline 33.\nline 34.\nline 35.\nline 36.\nline 37.\nline 38.\nline 39.\nline 40.\nline 41.\nline 42.\nline 43.\nline 44.\nline 45.\nline 46.\nline 47.\nline 48.\nline 49.\nline 50.\nThe end."
    And the model holds its next reply
    And the model replies "more\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nmore\nThe second end."
    When I run ":Pi"
    And I press "Count<C-s>"
    Then the screen shows "line 40"
    And Pi is settled
    When I press "More<M-CR>"
    And I press "<ScrollWheelUp><10,12>"
    And the model is released
    Then the transcript contains "More"
    And the model is holding
    And the screen does not show "line 40"
    When I press "<ScrollWheelDown><10,12><ScrollWheelDown><10,12><ScrollWheelDown><10,12><ScrollWheelDown><10,12><ScrollWheelDown><10,12><ScrollWheelDown><10,12><ScrollWheelDown><10,12>"
    Then the screen shows "The end."
    When the model is released
    Then the screen shows "The second end."
    And the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'i'" is true

  Scenario: A paragraph that is taller than the window is followed, and can be scrolled
    Given the editor is 40 columns by 14 rows
    And the model holds its next reply after "middle"
    And the model replies "Start and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on and on middle and on and on and on and on and on and on and on and on finish."
    When I run ":Pi ask Talk"
    Then the screen shows "middle"
    And Pi is settled
    And the screen does not show "Start"
    When I go to the transcript
    And I press "<C-y>"
    And I run ":let g:view = winsaveview()"
    And the model is released
    Then the transcript contains "finish."
    And Pi is idle
    And the Lua expression "vim.deep_equal(vim.fn.winsaveview(), vim.g.view)" is true
