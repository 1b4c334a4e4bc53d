@goal-30
Feature: Editor tools
  The model can run Lua in the editor, and has typed tools for the common things.

  Boundary: The deadline stops Lua that loops, but not a single call that blocks; the deadline tried here is shorter than the default.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 30 rows
    And a file "a.txt" containing:
      """
      apples
      pears
      """
    And a file "my dir/[b].txt" containing:
      """
      one
      two three
      """
    When I run ":edit a.txt"

  Scenario: nvim_lua returns the value or the error
    Given the model calls "nvim_lua" with:
      """
      {"code": "{ vim.fn.expand('%'), 6 * 7 }"}
      """
    And the model also calls "nvim_lua" with:
      """
      {"code": "vim.g.touched = 'yes'\nprint('printed', 1)\nreturn 'returned'"}
      """
    And the model also calls "nvim_lua" with:
      """
      {"code": "error('it broke')"}
      """
    And the model also calls "nvim_lua" with:
      """
      {"code": "if then"}
      """
    And the model also calls "nvim_lua" with:
      """
      {"script": "wrong argument"}
      """
    And the model replies "Done."
    When I run ":Pi"
    And I press "Go<C-s>"
    Then the tool "nvim_lua" returned "{ \"a.txt\", 42 }"
    And the tool "nvim_lua" returned "printed\t1\nreturned"
    And the tool "nvim_lua" failed with "code: missing"
    And the tool "nvim_lua" failed with "it broke"
    And the tool "nvim_lua" failed with "unexpected symbol"
    And the screen shows "✗ nvim_lua error('it broke') · it broke"
    And the screen shows "✗ nvim_lua if then · code:1: unexpected symbol"
    And the Lua expression "vim.g.touched == 'yes' and vim.bo.filetype == 'pivi-prompt'" is true

  Scenario: Typed tools list buffers, read diagnostics and open a place
    Given the model calls "nvim_buffers" with:
      """
      {}
      """
    And the model also calls "nvim_diagnostics" with:
      """
      {"severity": "warning"}
      """
    And the model calls "nvim_open" with:
      """
      {"path": "my dir/[b].txt", "line": 2, "column": 5}
      """
    And the model also calls "nvim_open" with:
      """
      {"path": "absent.txt"}
      """
    And the model replies "Done."
    When I press "Aunsaved<Esc>"
    And I run Lua:
      """
      vim.diagnostic.set(vim.api.nvim_create_namespace("linter"), 0, {
        { lnum = 0, col = 0, message = "only a hint", severity = vim.diagnostic.severity.HINT },
        { lnum = 1, col = 2, message = "not ripe", severity = vim.diagnostic.severity.ERROR, source = "fruitlint" },
      })
      """
    And I run ":Pi"
    And I press "Go<C-s>"
    Then the tool "nvim_buffers" returned "a.txt (2 lines, text, current, unsaved)"
    And the tool "nvim_diagnostics" returned "a.txt:2:3: error: not ripe [fruitlint]"
    And the tool "nvim_open" failed with "absent.txt does not exist"
    And the model was not sent "only a hint"
    And the model was not sent "pivi://"
    And the screen shows "two three"
    And the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'i'" is true
    And the Lua expression "vim.api.nvim_win_get_cursor(vim.fn.win_getid(1))" equals:
      """
      { 2, 4 }
      """

  Scenario: Opening a place does not take the buffer from under someone who types
    Given the model holds its next reply
    And the model calls "nvim_open" with:
      """
      {"path": "my dir/[b].txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Show me"
    And I press "A and"
    And the model is released
    And the screen shows "two three"
    And I press " plums"
    Then the buffer "a.txt" contains "apples and plums"

  Scenario: A call that the editor does not answer fails at its deadline, and never runs later
    Given the model holds its next reply
    And the model calls "nvim_lua" with:
      """
      {"code": "vim.g.ran = true"}
      """
    And the model calls "nvim_lua" with:
      """
      {"code": "while true do end"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_bridge_timeout = 500"
    And I run ":Pi ask Go"
    And the model is holding
    And the model holds its next reply
    And I press "q:"
    And the model is released
    Then the tool "nvim_lua" failed with "The editor did not answer within 0.5 s"
    When I press ":quit<CR>"
    And the model is released
    Then the screen shows "Done."
    And the screen shows "✗ nvim_lua while true do end"
    And the tool "nvim_lua" failed with "ran past its deadline"
    And the Lua expression "vim.g.ran == nil" is true
