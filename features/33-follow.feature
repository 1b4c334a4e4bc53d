@goal-33
Feature: Follow
  :Pi follow keeps one window of its own on what Pi reads and edits.

  Boundary: Opening the window takes room from the user's; it does not follow the shell's changes, nor while the user is in it.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 200 columns by 30 rows
    And a file "mine.txt" containing:
      """
      my first line
      my second line
      """
    And a file "a.txt" containing:
      """
      apples
      pears
      plums
      """
    And a file "b.txt" containing:
      """
      one
      two
      """
    When I run ":edit mine.txt"
    And I run ":Pi follow"

  Scenario: One window follows, and the user's cursor and windows stay
    Given the model holds its next reply
    And the model calls "read" with:
      """
      {"path": "a.txt", "offset": 3}
      """
    And the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "true"}
      """
    And the model holds its next reply after "second"
    And the model calls "edit" with:
      """
      {"path": "b.txt", "edits": [{"oldText": "two", "newText": "second of b"}]}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And I press "2GA, typing"
    And I run Lua:
      """
      function mine()
        return { vim.fn.winlayout(), vim.fn.winrestcmd(), vim.fn.win_getid(), vim.fn.bufnr(), vim.fn.getcurpos(), vim.fn.mode() }
      end
      function followed(name)
        return vim.api.nvim_win_get_cursor(vim.fn.bufwinid(name))[1]
      end
      before = mine()
      """
    And the Lua expression "vim.fn.bufexists('a.txt') == 0" is true
    And the model is released
    Then the Lua expression "followed('a.txt') == 3" is true
    When the model is released
    Then the Lua expression "followed('b.txt') == 2 and vim.fn.bufwinid('a.txt') == -1" is true
    And "second" is highlighted as "PiviGhost"
    When the model is released
    Then the screen shows "Done."
    And the screen shows "second of b"
    And the Lua expression "vim.deep_equal(mine(), before) and #vim.api.nvim_list_wins() == 4" is true

  Scenario: The window stays put while the user is in it
    Given the model calls "read" with:
      """
      {"path": "a.txt", "offset": 3}
      """
    And the model holds its next reply
    And the model calls "read" with:
      """
      {"path": "b.txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the screen shows "plums"
    And I run ":call win_gotoid(bufwinid('a.txt'))"
    And the cursor is on a line with "plums"
    And the model is released
    Then the screen shows "Done."
    And Pi is idle
    And the cursor is on a line with "plums"

  Scenario: A missing file does not become an empty buffer
    Given the model calls "read" with:
      """
      {"path": "later.txt"}
      """
    And the model also calls "edit" with:
      """
      {"path": "later.txt", "edits": [{"oldText": "a", "newText": "b"}]}
      """
    And the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "echo here now > later.txt"}
      """
    And the model calls "read" with:
      """
      {"path": "later.txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the model is holding
    And Pi is settled
    Then the Lua expression "vim.fn.bufexists('later.txt') == 0" is true
    And the tool "read" failed with "ENOENT"
    And the tool "edit" failed with "later.txt does not exist"
    When the model is released
    Then the tool "read" returned "here now"
    And the Lua expression "vim.fn.bufwinid('later.txt') ~= -1" is true

  Scenario: A second :Pi follow ends it
    Given the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model replies "Done."
    When the screen shows "This window follows"
    And I run ":Pi follow"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the Lua expression "vim.fn.bufexists('a.txt') == 0 and #vim.api.nvim_list_wins() == 3" is true
