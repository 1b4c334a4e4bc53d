@places
Feature: Places
  A file and a line that an entry names open in the user's window, and go to the quickfix list.

  Boundary: The search for a bare name leaves out hidden folders and those of dependencies, and ends after 200,000 names.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 140 columns by 40 rows
    And the shell command "mkdir -p words other; for f in words/count.go words/count_test.go other/count_test.go 'a %#|.txt' other/start.txt; do seq 60 > \"$f\"; done" is run
    And I run Lua:
      """
      function _G.here()
        return ("%s:%d:%d"):format(vim.fn.expand("%:p"):match("/project/(.*)"), vim.fn.line("."), vim.fn.col("."))
      end
      function _G.listed()
        return table.concat(vim.tbl_map(function(item)
          return ("%s:%d %s"):format(vim.fn.bufname(item.bufnr), item.lnum, item.text)
        end, vim.fn.getqflist()), "\n")
      end
      """
    And I run ":edit other/start.txt"

  Scenario Outline: <keys> opens the place at the cursor, beside the transcript and whatever Neovim's folder is
    Given the model replies "Not gone.go:3, but `count.go:16:2` and **a %#|.txt:7**."
    When I run ":Pi ask Where?"
    And Pi is idle
    And I run ":set autochdir"
    And I go to the transcript
    And I press "G0f%<keys>"
    Then the Lua expression "here() == 'a %#|.txt:7:1' and vim.wo.statuscolumn == ''" is true
    And the Lua expression "vim.fn.tabpagenr('$') == <tabs> and #vim.api.nvim_list_wins() == <windows>" is true
    When I run ":tabfirst"
    Then the screen shows "Not gone.go:3"
    When I go to the transcript
    And I press "G0<keys>"
    Then the Lua expression "here() == 'words/count.go:16:2'" is true

    Examples:
      | keys    | tabs | windows |
      | <CR>    | 1    | 3       |
      | gF      | 1    | 3       |
      | vlgf    | 1    | 3       |
      | <C-w>f  | 1    | 4       |
      | <C-w>gF | 2    | 4       |

  Scenario: A test's file opens from the preview of a failed command, and goes to the quickfix list
    Given a program "go" that fails with code 1 and "--- FAIL: TestCount\n    count_test.go:52: got 3\nFAIL\nFAIL\texample.com/m/words\t0.1s"
    And the model calls "bash" with:
      """
      {"command": "seq 30; go test ./..."}
      """
    And the model replies "It fails."
    When I run ":Pi ask Test"
    Then the tool "bash" failed with "got 3"
    And Pi is idle
    When I go to the transcript
    And I press "gg]tjj<CR>"
    Then the Lua expression "here() == 'words/count_test.go:52:1'" is true
    And the screen does not show "│ 29"
    When I run ":Pi quickfix"
    Then the Lua expression "listed() == 'words/count_test.go:52 got 3' and vim.bo.buftype == 'quickfix'" is true

  Scenario: The user picks among files of one name, until the session has touched one
    Given the model replies "See count_test.go:9."
    And the model calls "read" with:
      """
      {"path": "other/count_test.go"}
      """
    And the model replies "Now count_test.go:11."
    When I run ":Pi ask Where?"
    And Pi is idle
    And I go to the transcript
    And I press "G<CR>"
    Then the picker offers "other/count_test.go"
    When I choose "words/count_test.go" in the picker
    Then the Lua expression "here() == 'words/count_test.go:9:1'" is true
    When I run ":Pi ask Read it"
    And the screen shows "Now count_test.go:11."
    And I go to the transcript
    And I press "G<CR>"
    Then the Lua expression "here() == 'other/count_test.go:11:1'" is true

  Scenario: The quickfix list is that of the entry under the cursor, else of the newest with places
    Given the model thinks "Perhaps words/count.go:2"
    And the model replies "- words/count.go:16 counts bytes\n- gone.go:1\nwords/count.go:20: and so does this"
    And the model replies "You are welcome."
    When I run ":Pi ask Is it words/count.go:1?"
    And Pi is idle
    And I run ":Pi ask Thanks"
    And the screen shows "You are welcome."
    And I run ":Pi quickfix"
    Then the Lua expression "listed()" equals:
      """
      words/count.go:16 - words/count.go:16 counts bytes
      words/count.go:20 and so does this
      """
    When I go to the transcript
    And I press "gg"
    And I run ":Pi quickfix"
    Then the Lua expression "listed() == 'words/count.go:1 Is it words/count.go:1?'" is true
    When I go to the transcript
    And I press "gg]]zoj<CR>"
    Then the Lua expression "here() == 'words/count.go:2:1'" is true

  Scenario: A name with no line opens too, and one that names nothing leaves the transcript where it is
    Given the model replies "Read words/count.go.\nNot gone.go:3."
    When I run ":Pi ask Where?"
    And Pi is idle
    And I go to the transcript
    And I press "Gwgf"
    Then the screen shows "this line names no file that exists"
    And the cursor is on a line with "Not gone.go:3."
    When I press "k0wgf"
    Then the Lua expression "here() == 'words/count.go:1:1'" is true

  Scenario: A search's own place wins over a file of that name in the project's folder
    Given a file "count.go" containing:
      """
      another file
      """
    And a file "words/count.go" containing:
      """
      package words
      // as in other/start.txt:5
      """
    And the model calls "grep" with:
      """
      {"pattern": "as in", "path": "words"}
      """
    And the model replies "Found."
    When I run ":Pi ask Search"
    And Pi is idle
    And I go to the transcript
    And I press "gg]tzoj0<CR>"
    Then the Lua expression "here() == 'words/count.go:2:4'" is true
    When I go to the transcript
    And I press "$<CR>"
    Then the Lua expression "here() == 'other/start.txt:5:1'" is true

  Scenario: A search that is too long for one key goes on in the background
    Given the shell command "mkdir -p many/deep; seq 9 > many/deep/far.txt" is run
    And the model replies "See far.txt:8."
    When I run ":Pi ask Where?"
    And Pi is idle
    And I go to the transcript
    And I run Lua:
      """
      -- Stands for a slow disk: the time for an answer at once has run out when the walk first asks.
      local hrtime, asked = vim.uv.hrtime, 0
      vim.uv.hrtime = function()
        asked = asked + 1
        vim.uv.hrtime = asked == 2 and hrtime or vim.uv.hrtime
        return hrtime() - (asked == 1 and 1e9 or 0)
      end
      vim.cmd("normal G\r")
      _G.meanwhile = vim.bo.filetype
      """
    Then the Lua expression "meanwhile == 'pivi' and here() == 'many/deep/far.txt:8:1'" is true

  Scenario: A place that exists looks like a link
    Given the model replies "See words/count.go:16, and not gone.go:3."
    When I run ":Pi ask Where?"
    Then "words/count.go:16" is highlighted as "PiviLink"
