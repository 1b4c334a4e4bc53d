Feature: Every tool takes a path as Pi's read does
  A model writes a name as it looks, and Pi's releases differ in which other spellings they try.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows

  Scenario Outline: <case>
    Given I run Lua:
      """
      _G.name = <name>
      vim.fn.mkdir(vim.fs.dirname(name), "p")
      vim.fn.writefile({ "apples", "pears" }, name)
      """
    And the model calls "edit" with:
      """
      {"path": "<written>", "edits": [{"oldText": "pears", "newText": "plums"}]}
      """
    And the model calls "grep" with:
      """
      {"path": "<written>", "pattern": "plums"}
      """
    And the model calls "nvim_findings" with:
      """
      {"findings": [{"path": "<written>", "line": 2, "message": "ripe"}]}
      """
    And the model calls "write" with:
      """
      {"path": "<written>", "content": "figs\nplums\n"}
      """
    And the model calls "nvim_open" with:
      """
      {"path": "<written>", "line": 2}
      """
    And the model also calls "nvim_diagnostics" with:
      """
      {"path": "<written>"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the screen shows "Done."
    And the tool "edit" returned "Successfully replaced"
    And the tool "grep" returned ".txt:2: plums"
    And the tool "nvim_findings" returned "1 finding in the quickfix list"
    And the tool "nvim_open" returned "shown at line 2"
    And the tool "nvim_diagnostics" returned "No diagnostics."
    And the Lua expression "vim.fn.readfile(name)[1] == 'figs' and #vim.fn.readdir(vim.fs.dirname(name)) == 1" is true
    And the Lua expression "vim.fn.bufname(vim.fn.getqflist()[1].bufnr):sub(-#name) == name" is true
    When I go to the transcript
    And I go to the line with "edit "
    And I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:.') == name and vim.fn.getline('.') == 'plums'" is true

    Examples:
      | case                        | name                    | written         |
      | A curly apostrophe          | "d/it’s.txt"            | d/it's.txt      |
      | Decomposed accents          | "cafe\u{301}/a.txt"     | caf\u00e9/a.txt |
      | A screenshot's narrow space | "d/at 1\u{202f}PM.txt"  | d/at 1 PM.txt   |

  Scenario: A leading @ means to every tool what it means to read
    Given a file "@types/g.ts" containing:
      """
      // with the sign
      """
    And a file "types/g.ts" containing:
      """
      // without the sign
      """
    And the model calls "read" with:
      """
      {"path": "@types/g.ts"}
      """
    And the model calls "nvim_open" with:
      """
      {"path": "@types/g.ts"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the screen shows "Done."
    When I run Lua:
      """
      _G.opened = vim.api.nvim_win_get_buf(vim.fn.win_getid(1))
      """
    And I go to the transcript
    And I press "zR"
    And I run ":let g:was_read = getline(search('^// with'))"
    And I go to the line with "read "
    And I press "<CR>"
    Then the Lua expression "vim.fn.getline(1) == vim.g.was_read and vim.fn.bufnr() == opened" is true

  Scenario: A file that is only a buffer is opened if read finds it, and not one that looks the same
    Given a file "it’s.txt" containing:
      """
      on the disk
      """
    And the model calls "read" with:
      """
      {"path": "it's.txt"}
      """
    And the model calls "nvim_open" with:
      """
      {"path": "it's.txt"}
      """
    And the model replies "Done."
    When I run ":edit it's.txt"
    And I press "ion the screen<Esc>"
    And I run ":enew"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    When I go to the transcript
    And I press "zR"
    Then the Lua expression "vim.fn.getbufline(vim.fn.winbufnr(1), 1)[1] == vim.fn.getline(vim.fn.search('^on the'))" is true
