Feature: The workspace in an editor that is in use
  Tools work, or say why not, whatever has become of the windows.
  12-drawing-is-free.feature has reading during a stream, and 35-the-users-pi.feature two dialogs at once.
  05-diffs.feature and 37-the-users-editor.feature have leaking options, and the chat as the only window.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 30 rows
    And a file "a.txt" containing:
      """
      one
      two
      three
      four
      """

  Scenario: nvim_lua may throw a table, return bytes and change windows
    Given the model calls "nvim_lua" with:
      """
      {"code": "error({ reason = 7 })"}
      """
    And the model also calls "nvim_lua" with:
      """
      {"code": "'a\\255\\0b'"}
      """
    And the model calls "nvim_lua" with:
      """
      {"code": "vim.cmd('only | tabnew | tabonly') return 'moved'"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the tool "nvim_lua" failed with "reason = 7"
    And the tool "nvim_lua" returned "moved"
    When I run ":Pi"
    Then the screen shows "Done."

  Scenario: An edit reaches a buffer in another tab page, with both of the panel's buffers wiped out
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi follow"
    And I run ":Pi ask Go"
    And the model is holding
    And I run ":tabnew"
    And I run Lua:
      """
      for _, buf in ipairs(vim.api.nvim_list_bufs()) do
        if vim.bo[buf].filetype:find("^pivi") then vim.cmd("bwipeout! " .. buf) end
      end
      """
    And the model is released
    Then Pi is idle
    And the file "a.txt" contains "one\n2"
    And the Lua expression "vim.fn.tabpagenr() == 2" is true
    When I run ":Pi"
    Then the screen shows "Done."

  Scenario: An edit waits for the command-line window
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "q:"
    And the model is released
    And I press ":quit<CR>"
    Then the screen shows "Done."
    And the file "a.txt" contains "one\n2"

  Scenario: The follow window leaves the working folder alone under 'autochdir'
    Given a file "sub/b.txt" containing:
      """
      x
      """
    And the model calls "edit" with:
      """
      {"path": "sub/b.txt", "edits": [{"oldText": "x", "newText": "y"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":set autochdir nohidden"
    And I run ":let g:before = getcwd()"
    And I run ":Pi follow"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "vim.fn.bufwinid('b.txt') ~= -1 and vim.fn.getcwd() == vim.g.before" is true

  Scenario: With no room for a window, nvim_open and :Pi follow say so
    Given the model holds its next reply
    And the model calls "nvim_open" with:
      """
      {"path": "a.txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":only"
    And the editor is 80 columns by 3 rows
    And I run ":set winwidth=70 winminwidth=70"
    And I press "ix"
    And the model is released
    Then Pi is idle
    And the tool "nvim_open" failed with "no room"
    When I run ":Pi follow"
    Then the screen shows "no room"
