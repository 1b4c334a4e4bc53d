Feature: What earlier releases of the plugin stored opens whole
  Each commit's write.feature in testdata tells how its files came to be.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 50 rows

  Scenario: A record of changes rewinds line ends and an encoding, and the rewind can be undone
    Given the edits of "8df8665/line-ends"
    When I run ":Pi resume"
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Change them" in the picker
    Then the transcript contains "Rewound the conversation and 3 files"
    And the Lua expression "vim.fn.readblob('dos.txt') .. vim.fn.readblob('latin.txt') == 'one\r\ntwo\r\ncaf\233\n'" is true
    And the file "new.txt" does not exist
    When I run ":Pi rewind undo"
    Then the Lua expression "vim.fn.filereadable('new.txt') == 1 and vim.fn.readblob('new.txt') == 'a\r\nb\r\n'" is true

  Scenario: Edits of an old record rewind and show with a later command that converted, moved and removed their files
    Given the edits of "8df8665/line-ends"
    And the model calls "bash" with:
      """
      {"command": "printf 'one\\n2\\nthree\\n' > dos.txt; mv latin.txt moved.txt; rm new.txt"}
      """
    And the model replies "Ran it."
    # The session's tools went with its system prompt.
    When I run ":let g:pivi_arguments = ['--tools', 'bash']"
    And I run ":Pi resume"
    And Pi is idle
    And I run ":Pi ask Run it"
    Then the transcript contains "Ran it."
    When Pi is idle
    And I run ":Pi changes"
    Then the screen shows "Changes in this session · 2 files"
    And the screen shows "moved.txt  +1 -1  renamed from latin.txt"
    And the screen shows "dos.txt  +2 -1  CRLF → LF"
    And the screen shows "-1 café"
    When I press "q"
    And I run ":call writefile(['mine', 'one', '2', 'three'], 'dos.txt')"
    And I run ":Pi rewind"
    And I choose "Change them" in the picker
    Then the transcript contains "Rewound the conversation and 3 files"
    And the file "dos.txt" has the bytes "mine\r\none\r\ntwo\r\n"
    And the file "latin.txt" has the bytes "caf\233\n"
    And the file "moved.txt" does not exist
    And the file "new.txt" does not exist
    When I run ":Pi rewind undo"
    Then the transcript contains "Undid the rewind, in the conversation and 3 files"
    And the file "dos.txt" has the bytes "mine\none\n2\nthree\n"
    And the file "moved.txt" has the bytes "tea\n"
    And the file "latin.txt" does not exist
    # Back to between the two formats.
    When I run ":Pi rewind"
    And I choose "Run it" in the picker
    Then the transcript contains "Rewound the conversation and 4 files"
    And the file "dos.txt" has the bytes "mine\r\none\r\n2\r\n"
    And the file "new.txt" has the bytes "a\r\nb\r\n"

  Scenario: Every move counts, and the record takes the files to each branch
    Given the project and the stored files of "8df8665/moves"
    When I restore the descriptor "named"
    And Pi is idle
    Then the Lua expression "vim.g.restored" is true
    And the active session has all of the descriptor "named"
    And the transcript contains "Shouted."
    And the transcript does not contain "Make more"
    When I run ":Pi tree"
    Then the screen shows:
      """
      Größe 日本 · 4 turns · 2 branches

      ● Start
      ● Shout  ◀ here  ✎ 1 file  → Shouted.
      ├─○ Make more  ✎ 4 files  not covered  → Made more.
      ○ Count  ✎ 1 file  → Counted.
      ○ Unanswered
      """
    # The rewind that stands: a removed file with its folders, mode and byte-order mark, and three that were restored.
    When I press "q"
    And I run ":Pi rewind undo"
    Then the transcript contains "Undid the rewind, in the conversation and 4 files"
    And the transcript contains "Made more."
    And the file "a.txt" has the bytes "one\nTWÖ\nthree\nmine\n四\n5a\n5b\n"
    And the file "deep/er/größe.sh" has the bytes "\239\187\191echo é\r\n"
    And the Lua expression "vim.fn.getfperm('deep/er/größe.sh') == 'rwxr-x---'" is true
    And the file "latin.txt" has the bytes "tea\n"
    And the file "dos.txt" has the bytes "no end"
    When I run ":Pi changes"
    Then the screen shows "Changes in this session · 4 files"
    # The move with files, which came from the prompt with no answer.
    When I press "q"
    And I run ":Pi rewind undo"
    Then the transcript contains "Undid the rewind, in the conversation and 1 file"
    And the transcript contains "Unanswered"
    And the file "a.txt" has the bytes "1\nTWÖ\nthree\nmine\n四\n5a\n5b\n"
    # The first rewind was undone then.
    When I run ":Pi rewind undo"
    Then the screen shows "there is no rewind to undo"
    # The fork left the files, so the other branch's edits are in them too. The user's line stays.
    When I run ":%bwipeout!"
    And I run ":Pi rewind"
    And I choose "Shout" in the picker
    Then the transcript contains "Rewound the conversation and 4 files"
    And the file "a.txt" has the bytes "one\ntwo\nthree\nmine\n四\nfive\n"
    And the file "latin.txt" has the bytes "caf\233\n"
    And the file "dos.txt" has the bytes "a\r\nb\r\n"
    And the file "deep" does not exist

  Scenario: A rewind that lacks one of the changes that it counts is not undone, and a move brings back a file's mode
    Given the project and the stored files of "8df8665/moves"
    When I run ":let record = glob(stdpath('state') .. '/pivi/changes/*') | call writefile(readfile(record, 'b')[:-2], record, 'b')"
    And I run ":Pi resume"
    And Pi is idle
    And I run ":Pi rewind undo"
    Then the editor reports the error "no whole record of that rewind"
    When I run ":Pi tree"
    And the cursor is on a line with "◀ here"
    And I go to the line with "Made more."
    And I press "R"
    And I choose "Rewind the rest" in the picker
    Then the transcript contains "Made more."
    And the file "a.txt" has the bytes "one\nTWÖ\nthree\nmine\n四\n5a\n5b\n"
    And the file "deep/er/größe.sh" has the bytes "\239\187\191echo é\r\n"
    And the Lua expression "vim.fn.getfperm('deep/er/größe.sh') == 'rwxr-x---'" is true
    And Pi is idle

  Scenario: The descriptor of an empty session starts it anew, and that of one which was never stored says so
    Given the project and the stored files of "8df8665/moves"
    When I run ":cd ~"
    And I restore the descriptor "empty"
    And Pi is idle
    Then the Lua expression "vim.g.restored" is true
    And the active session has all of the descriptor "empty"
    When I restore the descriptor "unstored"
    Then the editor reports the error "the session 01a2c64d-fb04-73e2-aa98-f01e2b9351a6 is gone"
    And the Lua expression "vim.g.restored == false" is true

  Scenario: Each kind of attachment shows, with all of its text
    Given the project and the stored files of "8df8665/attachments"
    When I run ":Pi resume"
    And Pi is idle
    Then the screen shows:
      """
      ❯ Texts: @src/cart.py @src/cart.py:2-3 @"my notes (old).md" @src/ @#2
      + src/cart.py · 4 lines, unsaved
      + src/cart.py · lines 2-3 of 4, unsaved
      + my notes (old).md · 3 lines
      + src/ · folder, 1 entry
      + [No Name] · 1 line, unsaved

      Seen.

      ❯ Lists: @:diagnostics @:quickfix @:diff
      + Diagnostics · 1 item
      + Quickfix list of :silent vimgrep /charlie/j src/cart.py · 1 item
      + Git diff · 1 file, 1 untracked

      Seen again.

      ❯ Pictures: @red.png @wide.png
      + red.png · PNG, 1 KB · <CR> opens
      + wide.png · PNG, 1 KB · <CR> opens

      Two pictures.
      """
    And the transcript is:
      """
      Texts: @src/cart.py @src/cart.py:2-3 @"my notes (old).md" @src/ @#2
      src/cart.py · 4 lines, unsaved
      alpha = "é"
      bravo = 2 + 1
      charlie = "日本"
      delta = 4
      src/cart.py · lines 2-3 of 4, unsaved
      bravo = 2 + 1
      charlie = "日本"
      my notes (old).md · 3 lines
      ```sh
      </attachments>
      ```
      src/ · folder, 1 entry
      cart.py
      [No Name] · 1 line, unsaved
      a jotting

      Seen.

      Lists: @:diagnostics @:quickfix @:diff
      Diagnostics · 1 item
      src/cart.py:2:1: error: bravo is unused
      Quickfix list of :silent vimgrep /charlie/j src/cart.py · 1 item
      src/cart.py:3:1: charlie = "日本"
      Git diff · 1 file, 1 untracked
      diff --git a/src/cart.py b/src/cart.py
      index a808c71..91ba8cb 100644
      --- a/src/cart.py
      +++ b/src/cart.py
      @@ -1,3 +1,4 @@
       alpha = "é"
       bravo = 2
       charlie = "日本"
      +delta = 4
      Untracked: new.txt

      Seen again.

      Pictures: @red.png @wide.png
      red.png · PNG, 1 KB
      wide.png · PNG, 1 KB

      Two pictures.
      """
    When I run ":lua opened = {}; vim.ui.open = function(path) table.insert(opened, vim.base64.encode(vim.fn.readblob(path))) end"
    And I go to the transcript
    And I press "G?^red.png<CR><CR>j<CR>"
    And I run Lua:
      """
      local session = vim.fn.readblob(require("pivi").descriptor().file)
      stored = vim.iter(session:gmatch('"type":"image","data":"([^"]+)"')):totable()
      """
    Then the Lua expression "#opened == 2 and vim.deep_equal(opened, stored)" is true

  Scenario: Notes go to the model again, and what it has seen still guards a write
    Given the project and the stored files of "a4f3fd8/notes"
    And a file "it's.txt" containing:
      """
      a lookalike
      """
    And the model calls "write" with:
      """
      {"path": "it’s.txt", "content": "blind\n"}
      """
    And the model also calls "write" with:
      """
      {"path": "edited.txt", "content": "blind\n"}
      """
    And the model also calls "write" with:
      """
      {"path": "written.txt", "content": "blind\n"}
      """
    And the model replies "Refused."
    And the model calls "write" with:
      """
      {"path": "it’s.txt", "content": "informed\n"}
      """
    And the model also calls "write" with:
      """
      {"path": "edited.txt", "content": "informed\n"}
      """
    And the model also calls "write" with:
      """
      {"path": "written.txt", "content": "informed\n"}
      """
    And the model replies "Written."
    When I run ":call system('mkdir ../before; cp *.txt ../before; for file in *.txt; do echo more >> "$file"; done')"
    And I run ":edit größe.txt"
    And I press "iunsaved<Esc>"
    And I run ":Pi resume"
    And I run ":Pi ask Write"
    Then the tool "write" failed with "it’s.txt has changes that you have not read"
    And the tool "write" failed with "edited.txt has changes that you have not read"
    And the tool "write" failed with "written.txt has changes that you have not read"
    And request 1 matches "(?s)Work\b.*Current file: edited.txt, cursor at line 1, column 1\nUnsaved buffers: none\n</editor>.*Worked\."
    And request 1 matches "(?s)Note this.*Current file: größe.txt, cursor at line 1, column 7\nUnsaved buffers[^\n]*\n- größe.txt\n</editor>.*Noted\."
    # The editor is as the last note's facts have it, so there is no news.
    And request 2 does not match "(?s)Noted\..*<editor>"
    When Pi is idle
    And I run ":call system('cp ../before/* .')"
    And I run ":Pi ask Again"
    Then the transcript contains "Written."
    And the file "it’s.txt" contains "informed"
    And the file "edited.txt" contains "informed"
    And the file "written.txt" contains "informed"
    When I go to the transcript
    And I go to the line with "read it"
    And I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:t') == 'it’s.txt'" is true

  Scenario: A write that gave a file other line ends and a byte-order mark is taken back, and made again
    Given the project and the stored files of "a4f3fd8/notes"
    When I run ":Pi resume"
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Work" in the picker
    Then the transcript contains "Rewound the conversation and 2 files"
    And the file "written.txt" has the bytes "unix\n"
    And the file "edited.txt" has the bytes "one\n"
    When I run ":Pi tree"
    And the cursor is on a line with "◀ here"
    And I go to the line with "Worked."
    And I press "R"
    Then the file "written.txt" has the bytes "\239\187\191dos\r\n"
    And the file "edited.txt" has the bytes "一\n"
    And Pi is idle

  Scenario: Drafts, pending messages and the prompt's history come back, without what Pi did store
    Given the project and the stored files of "a4f3fd8/drafts"
    And the model replies "It opens one."
    When I run ":Pi help What is zo?"
    Then the prompt is "and zR?"
    And the screen shows "It opens one."
    When I run ":tabnew | tabonly"
    And I run ":Pi resume"
    And Pi is idle
    And I run ":Pi"
    Then the prompt is "Delivered\n\nThen summarize\n\nhalf a thought\nin 二 lines"
    When I press "<Esc>ggcG<Up><Up>"
    Then the prompt is "Delivered"
    When I press "<Up>"
    Then the prompt is "Then summarize"
    When I press "<Up>"
    Then the prompt is "First é"
    When I press "<Up>"
    Then the prompt is "What is zc?"

  Scenario: What commands changed is shown and rewound, after a rewind that was cut off is taken back
    Given the project and the stored files of "6851de7/commands"
    When I run ":Pi resume"
    And Pi is idle
    Then the file "last.txt" has the bytes "last\n"
    And the file "late.txt" has the bytes "late\nmore\n"
    And the transcript contains "· no output · changed a.txt, data, removed link and 3 more, 5 of 6 hunks taken"
    And the transcript contains "· started · created late.txt"
    When I run ":Pi rewind"
    Then the picker offers exactly:
      """
      Last · 2 files
      Cut · 1 file
      Delegate · 1 file
      Work · 6 files
      """
    When I choose "Work" in the picker
    Then the file "a.txt" has the bytes "one\ntwo\nthree\nfour\nfive\n"
    And the file "data" has the bytes "\0\0"
    And the Lua expression "vim.fn.join(vim.fn.readdir('.')) .. ' to ' .. vim.fn.resolve('link') == 'a.txt data link old.txt to a.txt'" is true
    And Pi is idle

  Scenario: A message that was made from a template shows as it was typed
    Given the project and the stored files of "83d687b/templates"
    When I run ":Pi resume"
    Then the screen shows "❯ /check the cart"
    And the transcript contains "Sweep the floor."
    And Pi is idle

  Scenario: A late error shows where it was told, and goes to the model again
    Given the project and the stored files of "e7f5740/late-errors"
    And the model replies "Mended."
    When I run ":Pi resume"
    Then the transcript contains "Pi was told: 1 new error after your change to fruit.txt:\nfruit.txt:1:1: It is rotten [quiet]"
    When I run ":Pi ask Mend it"
    Then request 1 matches "(?s)And now\?.*fruit.txt:1:1: It is rotten \[quiet\]\n</editor>.*I see\."
    And the transcript contains "Mended."
    And Pi is idle
