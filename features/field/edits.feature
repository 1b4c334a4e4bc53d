Feature: Edits in hard cases
  No text is lost or mangled, whatever the file, the hooks or the user are doing.
  31-edits.feature has typing while Pi works, a real conflict, a file's form, save hooks, and read-only or newer files.
  08-reads.feature and 34-findings.feature open a file with an odd name, and send it to the quickfix list.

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

  Scenario: Mixed line ends, UTF-16, a hard link and an empty file keep their form
    Given the model calls "bash" with:
      """
      {"command": "printf 'a\\r\\nb\\nc\\r\\nd\\n' > mixed.txt; printf 'a\\nb\\r\\nc\\n' > mixed2.txt; printf 'a\\rb\\nc\\n' > cr.txt; printf '\\377\\376a\\000\\n\\000' > wide.txt; ln a.txt hard.txt; : > empty.txt; printf '\\357\\273\\277x\\n' > bom.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "mixed.txt", "edits": [{"oldText": "d", "newText": "D"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "mixed2.txt", "edits": [{"oldText": "b\nc", "newText": "B\nC"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "cr.txt", "edits": [{"oldText": "c", "newText": "C"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "wide.txt", "edits": [{"oldText": "a", "newText": "b"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "hard.txt", "edits": [{"oldText": "one\n", "newText": ""}]}
      """
    And the model also calls "write" with:
      """
      {"path": "empty.txt", "content": "x"}
      """
    And the model also calls "write" with:
      """
      {"path": "bom.txt", "content": "﻿y\n"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "io.open('wide.txt'):read('*a') == '\\255\\254b\\0\\n\\0'" is true
    And the Lua expression "io.open('a.txt'):read('*a') == 'two\\nthree\\nfour\\n'" is true
    And the Lua expression "io.open('hard.txt'):read('*a') == 'two\\nthree\\nfour\\n'" is true
    And the Lua expression "io.open('empty.txt'):read('*a') == 'x'" is true
    And the Lua expression "io.open('mixed.txt'):read('*a') == 'a\\r\\nb\\nc\\r\\nD\\n'" is true
    And the Lua expression "io.open('mixed2.txt'):read('*a') == 'a\\nB\\r\\nC\\n'" is true
    And the Lua expression "io.open('cr.txt'):read('*a') == 'a\\rb\\nC\\n'" is true
    And the Lua expression "io.open('bom.txt'):read('*a') == '\\239\\187\\191y\\n'" is true

  Scenario: A last newline that the user's own save added stays
    Given the model calls "edit" with:
      """
      {"path": "b.txt", "edits": [{"oldText": "x", "newText": "y"}]}
      """
    And the model replies "Done."
    When I run ":call writefile(['x'], 'b.txt', 'b')"
    And I run ":edit b.txt"
    And I run ":write"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "io.open('b.txt'):read('*a') == 'y\\n'" is true

  Scenario: Parallel edits of one file all land, each as an undo step
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "four", "newText": "4"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "./a.txt", "edits": [{"oldText": "two\n", "newText": ""}]}
      """
    And the model replies "Done."
    When I run ":set nohidden autochdir"
    And I run ":edit a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "io.open('a.txt'):read('*a') == '1\\nthree\\n4\\n'" is true
    When I press "uuu"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four'" is true

  Scenario: A second edit in one reply does not overwrite the user's new line
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "0\n1"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "three", "newText": "3"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "3GA mine<Esc>"
    And the model is released
    Then Pi is idle
    And the tool "edit" failed with "was changed by the user at line 4"
    And the Lua expression "io.open('a.txt'):read('*a') == '0\\n1\\ntwo\\nthree mine\\nfour\\n'" is true

  Scenario: Text that an autosave has stored meanwhile is not overwritten unseen
    Given the model holds its next reply
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":autocmd TextChanged,InsertLeave a.txt silent update"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "2GA mine<Esc>"
    And the file "a.txt" contains "mine"
    And the model is released
    Then Pi is idle
    And the tool "write" failed with "was changed by the user at line 2"
    And the file "a.txt" contains "two mine"

  Scenario: The shell's change is not taken for the user's
    Given the model calls "bash" with:
      """
      {"command": "echo five >> a.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "five", "newText": "5"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the file "a.txt" contains "four\n5"

  Scenario: A read in the same reply as a write does not count as read
    Given the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model also calls "write" with:
      """
      {"path": "a.txt", "content": "blind\n"}
      """
    And the model also calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model also calls "write" with:
      """
      {"path": "a.txt", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I press "Gomine<Esc>"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the tool "write" failed with "that you have not read"
    And the buffer "a.txt" contains "four\nmine"

  Scenario: A Visual selection keeps to its text
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "0\n1"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "3GVj"
    And the model is released
    And Pi is idle
    And I press "d"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == '0 1 two'" is true

  Scenario: A formatter that rewrites the saved file is followed, and the model told
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":autocmd BufWritePost a.txt call writefile(['formatted'], 'a.txt', 'a')"
    And I run ":Pi ask Go"
    Then the tool "edit" returned "+formatted"
    And the buffer "a.txt" contains "four\nformatted"

  Scenario: A hook that changes the buffer after the save is reported as unsaved
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":autocmd BufWritePost a.txt call append('$', 'later')"
    And I run ":Pi ask Go"
    Then the tool "edit" returned "+later"
    And the tool "edit" returned "is not saved"
    And the Lua expression "vim.bo.modified" is true

  Scenario: A failed save asks nothing under 'confirm', and restores a buffer that has no undo
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "mine", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":set confirm undolevels=-1"
    And I press "imine<Esc>"
    And I run ":file a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the tool "edit" failed with "Nothing was changed"
    And the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'mine'" is true
    And the file "a.txt" contains "one"

  Scenario: A deleted file with an open buffer is refused or written anew, and nothing is asked
    Given the model calls "bash" with:
      """
      {"command": "rm a.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "back\n"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the tool "edit" failed with "does not exist"
    And the Lua expression "io.open('a.txt'):read('*a') == 'back\\n'" is true
    And the buffer "a.txt" contains "back"

  Scenario: Another editor's swap file holds nothing up
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":set swapfile directory=. updatecount=200"
    And I run ":call writefile(['x'], '.a.txt.swp')"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the file "a.txt" contains "one\n2"

  Scenario: Odd names are taken letter for letter
    Given the model calls "write" with:
      """
      {"path": "$HOME #1 `x` *|{a,b}.txt", "content": "x\n"}
      """
    And the model also calls "write" with:
      """
      {"path": "-\\é\n.txt ", "content": "x\n"}
      """
    And the model calls "edit" with:
      """
      {"path": "$HOME #1 `x` *|{a,b}.txt", "edits": [{"oldText": "x", "newText": "y"}]}
      """
    And the model calls "nvim_open" with:
      """
      {"path": "$HOME #1 `x` *|{a,b}.txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "io.open('$HOME #1 `x` *|{a,b}.txt'):read('*a') == 'y\\n'" is true
    And the Lua expression "io.open('-\\\\é\\n.txt '):read('*a') == 'x\\n'" is true
    And the tool "nvim_open" returned "shown at"

  Scenario: A selection in Select mode keeps to its text
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one\n", "newText": ""}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "3G0gh<Right>"
    And the model is released
    And Pi is idle
    And I press "X<Esc>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'two Xree four'" is true

  Scenario: Typing goes on in its place when the edit is on the same line
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "a longer two"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I press "2GA"
    And I press " and"
    And I press "<Cmd>Pi ask Go<CR>"
    And the model is holding
    And the model is released
    And Pi is idle
    And I press " more<Esc>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one a longer two and more three four'" is true

  Scenario: Under an autosave, a formatter and an empty write, the edit is applied once
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "four\n", "newText": "four \nfive \n"}]}
      """
    And the model calls "write" with:
      """
      {"path": "b.txt", "content": ""}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":autocmd TextChanged a.txt ++nested silent update"
    And I run ":autocmd BufWritePre * %s/ $//e"
    And I run ":Pi ask Go"
    Then Pi is idle
    And the Lua expression "io.open('a.txt'):read('*a') == 'one\\ntwo\\nthree\\nfour\\nfive\\n'" is true
    And the Lua expression "io.open('b.txt'):read('*a') == ''" is true
    When I press "u"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four'" is true

  Scenario: A hook that saves again after formatting leaves nothing unsaved
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":autocmd BufWritePost a.txt call append('$', 'later') | noautocmd silent write"
    And I run ":Pi ask Go"
    Then the tool "edit" returned "+later"
    And the model was not sent "is not saved"
    And the Lua expression "not vim.bo.modified" is true

  Scenario: A file that the user opens only while the model writes is protected too
    Given the model holds its next reply
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":edit a.txt"
    And I press "2GA mine<Esc>"
    And I run ":write"
    And the model is released
    Then the tool "write" failed with "was changed by the user at line 2"
    And the file "a.txt" contains "two mine"

  Scenario: Under virtualedit, an inline edit replaces all of a block that reaches past its last line's end
    Given the model replies:
      """
      ```
      sum = 0
      m = 2
      ```
      """
    When I run ":set virtualedit=block | call setline(1, ['let total = price * count', 'let n = 1'])"
    And I press "0w<C-v>j20l"
    And I run ":Pi edit Rename"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), ';') == 'let sum = 0;let m = 2'" is true

  Scenario Outline: A file that is made read-only <when> stays as it is
    Given the model calls "bash" with:
      """
      {"command": "chmod 444 a.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "new"}
      """
    And the model replies "Done."
    When I run ":edit <open>"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the tool "edit" failed with "a.txt is read-only"
    And the tool "write" failed with "a.txt is read-only"
    And the file "a.txt" contains "one\ntwo\nthree\nfour"
    And the Lua expression "vim.fn.getfperm('a.txt') == 'r--r--r--'" is true

    Examples:
      | when               | open  |
      | while it is closed | b.txt |
      | while it is open   | a.txt |
