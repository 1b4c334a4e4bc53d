@goal-31
Feature: Edits
  Pi's edit and write go through the buffer, and are saved by an ordinary :write.

  Boundary: A change that a shell command makes to a file is reloaded, not merged. One that a save hook makes on disk is an undo step of its own.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 30 rows
    And a file "a.txt" containing:
      """
      one
      two
      three
      four
      five
      six
      """

  Scenario: An edit lands on top of unsaved text, and each u takes back one edit
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2a\n2b"}, {"oldText": "five\n", "newText": ""}]}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
      """
    And the model replies "Edited."
    When I run ":edit a.txt"
    And I press "Gomine<Esc>"
    And I run ":Pi ask Edit"
    Then the screen shows:
      """
      ✓ edit a.txt · +2 -2, saved with your unsaved text
      │ -2 two
      │ +2 2a
      │ +3 2b
      │ ⋯
      │ -5 five
      │ ⋯ 5 more lines
      ✓ edit a.txt · +1 -1
      """
    And the screen does not show "+1 -1, saved"
    And the tool "edit" returned "The user's unsaved changes in this file were saved with yours."
    And the file "a.txt" is:
      """
      ONE
      2a
      2b
      three
      four
      six
      mine
      """
    And the Lua expression "not vim.bo.modified and vim.deep_equal(vim.fn.getline(1, '$'), vim.fn.readfile('a.txt'))" is true
    When I press "u"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one 2a 2b three four six mine'" is true
    When I press "u"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four five six mine'" is true

  Scenario: An edit in the middle of an insertion is an undo step of its own
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2a\n2b"}]}
      """
    And the model replies "Edited."
    When I run ":edit a.txt"
    And I run ":Pi ask Edit"
    And the model is holding
    And I press "GA before"
    And the model is released
    And Pi is idle
    And I press " after<Esc>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one 2a 2b three four five six before after'" is true
    When I press "u"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one 2a 2b three four five six before'" is true
    When I press "u"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four five six before'" is true

  @default-options
  Scenario: Marks, folds and the cursor stay, and the trail lists the places
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two\nthree\nfour\nfive\nsix", "newText": "two\nadded\nthree\nfour\nfive\nSIX"}]}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "zero\none\ntwo\nadded\nthree\nfour\nfive\nSIX\n"}
      """
    And the model replies "Edited."
    When I run ":edit a.txt"
    And I press "2Gma3Gzfj5G3|mb"
    And I run ":Pi ask Edit"
    Then Pi is idle
    And the Lua expression "{ vim.fn.getpos(\"'a\")[2], vim.fn.getpos(\"'b\")[2], vim.fn.foldclosed(6), vim.fn.foldclosedend(5), vim.fn.line('.'), vim.fn.col('.') }" equals:
      """
      { 3, 7, 5, 6, 7, 3 }
      """
    When I run ":Pi trail"
    Then the Lua expression "vim.tbl_map(function(item) return item.lnum end, vim.fn.getqflist())" equals:
      """
      { 4, 8, 1 }
      """
    When I run ":cfirst"
    Then the cursor is on a line with "added"

  Scenario: The trail leads to the line that took a deleted one's place
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "three\n", "newText": ""}]}
      """
    And the model replies "Edited."
    When I run ":Pi ask Edit"
    And Pi is idle
    And I run ":Pi trail"
    And I run ":cfirst"
    Then the cursor is on a line with "four"

  Scenario: Files are loaded unseen, save hooks run, and the model is told what they did
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "two   "}, {"oldText": "six", "newText": "6"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "new folder/(x)/[y] %.txt", "content": "fresh\n"}
      """
    And the model replies "Edited."
    When I run Lua:
      """
      written = {}
      vim.api.nvim_create_autocmd("BufWritePre", { command = [[%s/ \+$//e]] })
      vim.api.nvim_create_autocmd("BufWritePost", { callback = function(event)
        table.insert(written, vim.fs.basename(event.file) .. vim.v.cmdbang)
        table.sort(written)
      end })
      """
    And I run ":Pi ask Edit"
    Then the tool "edit" returned "save hooks then changed the text:\n@@ -1,4 +1,4 @@\n one\n-two   \n+two\n"
    And the file "a.txt" contains "two\nthree\nfour\nfive\n6\n"
    And the buffer "a.txt" contains "two\nthree\nfour\nfive\n6"
    And the file "new folder/(x)/[y] %.txt" contains "fresh\n"
    And the Lua expression "table.concat(written, ' ') == '[y] %.txt0 a.txt0'" is true
    And the Lua expression "#vim.api.nvim_list_wins() == 3 and vim.api.nvim_buf_get_name(0) == ''" is true

  Scenario: A write over unsaved text fails until the model has read all of it
    Given the model calls "read" with:
      """
      {"path": "a.txt", "limit": 2}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "blind\n"}
      """
    And the model holds its next reply
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "informed, with mine\n"}
      """
    And the model replies "Written."
    When I run ":edit a.txt"
    And I press "Gomine<Esc>"
    And I run ":Pi ask Write"
    And the model is holding
    Then the tool "write" failed with "a.txt has unsaved changes that you have not read"
    And the buffer "a.txt" contains "six\nmine"
    And the file "a.txt" contains "one"
    When the model is released
    Then the file "a.txt" is:
      """
      informed, with mine
      """

  Scenario Outline: A line that the user changed meanwhile is not overwritten
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "It failed."
    When I run ":edit a.txt"
    And I run ":Pi ask Edit"
    And the model is holding
    And I press "2G<keys><Esc>"
    And the model is released
    Then the tool "edit" failed with "<reason>"
    And the buffer "a.txt" contains "one\n<line>\nthree"
    And the file "a.txt" contains "one\ntwo\nthree"

    Examples:
      | keys   | line     | reason                                    |
      | ccmine | mine     | The user has unsaved changes in this file |
      | A two  | two two  | The user has unsaved changes in this file |
      | A mine | two mine | was changed by the user at line 2         |

  Scenario: An edit changes only what was asked, whatever the file's form
    Given the model calls "bash" with:
      """
      {"command": "printf 'one\\r\\ntwo\\r\\nthree' > dos.txt; printf 'caf\\351\\ntwo\\n' > latin.txt; printf '\\357\\273\\277two\\n' > bom.txt; chmod 751 a.txt; ln -s a.txt link.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "dos.txt", "edits": [{"oldText": "two", "newText": "2\n2"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "latin.txt", "edits": [{"oldText": "two", "newText": "thé"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "bom.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "link.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model calls "edit" with:
      """
      {"path": "latin.txt", "edits": [{"oldText": "thé", "newText": "🚀"}]}
      """
    And the model replies "Edited."
    When I run ":Pi ask Edit"
    Then Pi is idle
    And the Lua expression "io.open('dos.txt'):read('*a') == 'one\\r\\n2\\r\\n2\\r\\nthree'" is true
    And the Lua expression "io.open('latin.txt'):read('*a') == 'caf\\233\\nth\\233\\n'" is true
    And the Lua expression "io.open('bom.txt'):read('*a') == '\\239\\187\\1912\\n'" is true
    And the Lua expression "vim.fn.getfperm('a.txt') == 'rwxr-x--x' and vim.fn.getftype('link.txt') == 'link'" is true
    And the file "a.txt" contains "one\n2\nthree"
    And the tool "edit" failed with "latin.txt is encoded in latin1, which lacks some of the new characters"

  Scenario: What cannot be edited safely is refused, and nothing is asked
    Given a file "locked.txt" containing:
      """
      two
      """
    And the model calls "bash" with:
      """
      {"command": "printf 'two\\000' > data.bin; head -c 17000000 /dev/zero | tr '\\000' x > huge.txt; echo theirs >> a.txt; echo theirs > late.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "data.bin", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "huge.txt", "content": "small"}
      """
    And the model also calls "edit" with:
      """
      {"path": "absent.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "locked.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "a.txt/below.txt", "content": "no folder"}
      """
    And the model replies "None worked."
    When I run ":view locked.txt"
    And I run ":edit late.txt"
    And I run ":edit a.txt"
    And I press "Gomine<Esc>"
    And I run ":Pi ask Edit"
    Then the screen shows "None worked."
    And the screen shows "a.txt changed on disk; your unsaved text is kept"
    And the tool "edit" failed with "data.bin is a binary file. Nothing was changed."
    And the tool "write" failed with "huge.txt is larger than 16 MB"
    And the tool "edit" failed with "absent.txt does not exist"
    And the tool "edit" failed with "locked.txt is read-only"
    And the tool "edit" failed with "a.txt has changed on disk while the user has unsaved changes"
    And the tool "write" failed with "a.txt/below.txt"
    And the screen shows "✗ write a.txt/below.txt"
    And the buffer "a.txt" contains "two\nthree\nfour\nfive\nsix\nmine"
    And the file "a.txt" contains "two\nthree\nfour\nfive\nsix\ntheirs"
    And the buffer "late.txt" contains "theirs"
    And the Lua expression "vim.fn.bufexists('absent.txt') + vim.fn.bufexists('data.bin') == 0" is true

  Scenario: A save that a hook refuses leaves the buffer as it was
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "It failed."
    When I run ":edit a.txt"
    And I run ":autocmd BufWritePre * throw 'not today'"
    And I press "Gomine<Esc>"
    And I run ":Pi ask Edit"
    Then the tool "edit" failed with "not today"
    And the Lua expression "vim.bo.modified and vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four five six mine'" is true
    And the file "a.txt" contains "one\ntwo"
    When I press "u"
    Then the Lua expression "not vim.bo.modified and vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four five six'" is true
