@rewind
Feature: Changes and rewind
  :Pi changes shows what Pi's calls did to files. :Pi rewind takes the conversation and the files back together, and can be undone.

  Boundary: An inline edit and a shell command of the user's own count as the user's changes, and stay.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "a.txt" containing:
      """
      one
      two
      three
      four
      five
      six
      """

  Rule: After a turn that edits one file, and a turn that edits it again and creates another

    Background:
      Given Pi has the extension "fixtures/stay.ts"
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Shouted."
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "five", "newText": "5a\n5b"}]}
        """
      And the model also calls "write" with:
        """
        {"path": "src/[new] %.txt", "content": "fresh\nfile\n"}
        """
      And the model calls "bash" with:
        """
        {"command": "chmod 755 src/*"}
        """
      And the model replies "Split."
      When I run ":edit a.txt"
      And I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi ask Split five"
      And Pi is idle

    Scenario: The session's changes show across files, without the user's own
      When I press "ggOmine<Esc>"
      And I run ":write"
      And I run ":Pi changes"
      Then the screen shows:
        """
        Changes in this session · 2 files · +5 -2

        a.txt            +3 -2
        src/[new] %.txt  +2 -0  new

        a.txt  +3 -2
         1 one
        -2 two
        +2 TWO
         3 three
         4 four
        -5 five
        +5 5a
        +6 5b
         7 six

        src/[new] %.txt  +2 -0  new
        +1 fresh
        +2 file
        """
      And the screen shows "<CR> open  gd side by side  gx take back  c comment  g? keys  q close"
      And "-5 five" is highlighted as "PiviRemovedText"
      When I press "]]]]"
      Then the cursor is on a line with "src/[new] %.txt"
      When I press "[[gd"
      Then the Lua expression "vim.wo.diff and vim.fn.join(vim.fn.getbufline(vim.fn.winbufnr(1), 1, '$')) == 'one two three four five six' and vim.fn.getline('.') == 'TWO'" is true
      When I press "q"
      And I go to the line with "+6 5b"
      And I press "<CR>"
      Then the Lua expression "vim.fn.expand('%:t') == 'a.txt' and vim.fn.getline('.') == '5b' and vim.fn.tabpagenr('$') == 1" is true

    Scenario: A turn's changes are those of the last, of the one under the cursor, or of one in the tree
      When I run ":Pi changes turn"
      Then the screen shows "Changes for “Split five” · 2 files · +4 -1"
      And the screen does not show "-2 two"
      When I press "q"
      And I go to the transcript
      And I go to the line with "Shouted."
      And I run ":Pi changes turn"
      Then the screen shows "Changes for “Shout” · 1 file · +1 -1"
      And the screen does not show "5a"
      When I press "q"
      And I run ":Pi tree"
      Then the screen shows "● Split five  ◀ here  ✎ 2 files  → Split."
      When I press "kgd"
      Then the screen shows "Changes for “Shout” · 1 file · +1 -1"

    Scenario: A rewind takes the conversation and the files back together, with no repository
      Given the model replies "Fine."
      When I run ":Pi rewind"
      Then the picker offers exactly:
        """
        Split five · 2 files
        Shout · 1 file
        """
      When I answer the dialog "Rewind the conversation and the files" with "Split five"
      And I answer the dialog "Move?" with "go"
      Then the screen shows:
        """
        Rewound the conversation and 2 files
        restored a.txt
        removed src/[new] %.txt
        :Pi rewind undo takes this back.
        """
      And the file "a.txt" is:
        """
        one
        TWO
        three
        four
        five
        six
        """
      And the file "src/[new] %.txt" does not exist
      And the transcript contains "Shouted."
      And the transcript does not contain "Split"
      And the prompt is "Split five"
      And the Lua expression "vim.fn.join(vim.fn.readdir('.')) == 'a.txt'" is true
      When I press ", please<C-s>"
      Then request 6 matches "(?s)Shouted\..*Split five, please"
      And request 5 matches "5a\W+n?5b"
      And request 6 does not match "5a\W+n?5b|fresh\W+n?file|pivi-move|Rewound"
      When Pi is idle
      And I run ":Pi changes"
      Then the screen shows "Changes in this session · 1 file · +1 -1"

    Scenario: Each rewind can be undone, the last first
      When I run ":Pi rewind"
      And I choose "Split five" in the picker
      And I answer the dialog "Move?" with "go"
      And the prompt is "Split five"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Shout"
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Shouted."
      And the file "a.txt" contains "one\nTWO\nthree\nfour\nfive\nsix"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Split."
      And the screen shows "brought back src/[new] %.txt"
      And the file "a.txt" contains "one\nTWO\nthree\nfour\n5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh\nfile\n"
      And the Lua expression "vim.fn.getfperm('src/[new] %.txt') == 'rwxr-xr-x'" is true
      And the prompt is ""
      When I run ":Pi rewind undo"
      Then the screen shows "there is no rewind to undo"

    Scenario: A rewind is one undo step in each buffer, also in that of a removed file
      When I run ":split src/\[new\]\ \%.txt"
      And I run ":autocmd BufNewFile * call setline(1, 'template')"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      And the prompt is "Shout"
      And I run ":checktime"
      And I press "<Esc>1<C-w>w"
      Then the Lua expression "vim.fn.expand('%:t') == '[new] %.txt' and vim.fn.wordcount().bytes == 0 and not vim.bo.modified" is true
      When I press "u"
      Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'fresh file' and vim.bo.modified" is true
      When I press "<C-w>j"
      Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one two three four five six' and not vim.bo.modified" is true
      When I press "u"
      Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one TWO three four 5a 5b six'" is true

    Scenario: Changes, a rewind and its undoing all work after Neovim has restarted
      When the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi changes"
      Then the screen shows "Changes in this session · 2 files · +5 -2"
      When I press "q"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Shout"
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"
      And the file "src/[new] %.txt" does not exist
      When the editor is restarted
      And I run ":Pi resume"
      And Pi is idle
      Then the transcript does not contain "Shout"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Split."
      And the file "a.txt" contains "one\nTWO\nthree\nfour\n5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh\nfile\n"

    Scenario Outline: The user's later typing is kept, <state>
      When I press "3GA, mine<Esc>Golast<Esc>"
      And I run "<command>"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Shout"
      And the file "a.txt" contains "one\ntwo\nthree, mine\nfour\nfive\nsix\nlast"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the file "a.txt" contains "one\nTWO\nthree, mine\nfour\n5a\n5b\nsix\nlast"
      And the transcript contains "Split."

      Examples:
        | state   | command  |
        | saved   | :write   |
        | unsaved | :echo '' |

    Scenario Outline: <what> that the user took back by hand, <state>, stays so when the rewind is undone
      When I press "<keys>"
      And I run "<command>"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Shout"
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Split."
      And the file "a.txt" contains "one\ntwo\nthree\nfour\n<fifth>\nsix"
      And the buffer "a.txt" contains "one\ntwo\nthree\nfour\n<fifth>\nsix"

      Examples:
        | what       | keys            | state              | command  | fifth  |
        | An edit    | :2s/TWO/two<CR> | in the buffer only | :echo '' | 5a\n5b |
        | An edit    | :2s/TWO/two<CR> | and saved          | :write   | 5a\n5b |
        | Every edit | uu              | in the buffer only | :echo '' | five   |

    Scenario: Undoing a rewind takes back Pi's edits since, and keeps the user's
      Given the model calls "write" with:
        """
        {"path": "src/[new] %.txt", "content": "other\n"}
        """
      And the model also calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "five", "newText": "V"}]}
        """
      And the model replies "Otherwise."
      When I run ":Pi rewind"
      And I choose "Split five" in the picker
      And I answer the dialog "Move?" with "go"
      And the prompt is "Split five"
      And I press "<C-s>"
      And Pi is idle
      And I press "<Esc><C-w>tggOmine<Esc>"
      And I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Split."
      And the file "a.txt" contains "mine\none\nTWO\nthree\nfour\n5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh\nfile\n"

    Scenario: A rewind that the record no longer has is not undone
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      And the prompt is "Shout"
      And I run ":call delete(glob('$XDG_STATE_HOME/nvim/pivi/changes/*'))"
      And I run ":Pi rewind undo"
      Then the editor reports the error "no whole record of that rewind; nothing was rewound"
      And the transcript does not contain "Split."

    Scenario: A rewind that fills the record can be undone
      When I run ":lua require('pivi.workspace.checkpoints.store').MAX_BYTES = vim.fn.getfsize(vim.fn.glob('$XDG_STATE_HOME/nvim/pivi/changes/*')) + 600"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the transcript contains ":Pi rewind undo takes this back."
      And the Lua expression "vim.fn.execute('messages'):find('the record of changes was full') ~= nil" is true
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the file "src/[new] %.txt" contains "fresh"
      And the file "a.txt" contains "one\nTWO\nthree\nfour\n5a\n5b\nsix"

    Scenario: A rewind that cannot be recorded promises no undoing
      When I run ":lua require('pivi.workspace.checkpoints.store').append = function() return 'ENOSPC' end"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Rewound the conversation and 2 files"
      And the transcript does not contain "undo takes this back"

    Scenario: Typing on a line of Pi's stops the rewind, names the line, and changes nothing
      When I press "ggOtop<Esc>7GA, mine<Esc>"
      And I note Pi's input and session files
      And I run ":Pi rewind"
      And I choose "Split five" in the picker
      Then the editor reports the error "a.txt:7 has changed since Pi's edit; nothing was rewound"
      And the buffer "a.txt" contains "top\none\nTWO\nthree\nfour\n5a\n5b, mine"
      And the file "a.txt" contains "5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh"
      And the transcript contains "Split."
      And the session files are unchanged
      When I press "<Esc><C-w>tu"
      And I run ":Pi rewind"
      And I choose "Split five" in the picker
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Split five"
      And the file "a.txt" contains "four\nfive\nsix"

    Scenario Outline: When <change>, the rewind stops and says so
      When I run "<command>"
      And I run ":Pi rewind"
      And I choose "Split five" in the picker
      Then the editor reports the error "<message>; nothing was rewound"
      And the buffer "a.txt" contains "5a"
      And the file "src/[new] %.txt" contains "fresh"
      And the transcript contains "Split."
      And the prompt is ""

      Examples:
        | change                         | command                                                                 | message                                       |
        | a created file has grown       | :call writefile(['mine'], 'src/[new] %.txt', 'a')                       | src/[new] %.txt:3 has changed since Pi's edit |
        | an edited file is gone         | :call delete('a.txt')                                                   | a.txt is gone                                 |
        | a file is read-only            | :set readonly                                                           | a.txt is read-only                            |
        | buffer and file have both changed | :let _ = setline(1, 'mine') + writefile(['theirs'], 'a.txt', 'a') | has unsaved text, and has changed on disk too |
        | the record is missing          | :call delete(glob('$XDG_STATE_HOME/nvim/pivi/changes/*'))               | a.txt: no whole record                        |
        | the record is damaged          | :call writefile(['{cut'], glob('$XDG_STATE_HOME/nvim/pivi/changes/*'))  | a.txt: the record is damaged                  |
        | the record is of a newer pivi  | :call writefile([json_encode(#{format: 3})], glob('$XDG_STATE_HOME/nvim/pivi/changes/*')) | the record has format 3, which this pivi cannot read |

    Scenario: A record whose text was altered is not believed
      When I run Lua:
        """
        local path = vim.fn.glob(vim.fn.stdpath("state") .. "/pivi/changes/*")
        vim.fn.writefile(vim.tbl_map(function(line) return (line:gsub("five", "fife")) end, vim.fn.readfile(path)), path)
        """
      And I run ":Pi changes"
      Then the screen shows "a.txt            no record of an edit"
      When I press "q"
      And I run ":Pi rewind"
      And I choose "Split five" in the picker
      Then the editor reports the error "a.txt: no whole record; nothing was rewound"
      And the file "a.txt" contains "5a"

    Scenario: Files that the user has put back already are no conflict, and stay so when the rewind is undone
      When I press "uu"
      And I run ":write"
      And I run ":call delete('src', 'rf')"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the screen shows "Rewound the conversation and 0 files"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Split."
      And the file "src" does not exist
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"

    Scenario: A cancelled picker changes nothing
      When I note Pi's input and session files
      And I run ":Pi rewind"
      And I cancel the picker
      Then the screen shows "cancelled; nothing was changed"
      And the session files are unchanged
      And the file "a.txt" contains "5a"

    Scenario: If an extension refuses the move, the files stay with the conversation
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the picker offers "stay"
      And I choose "stay" in the picker
      Then the editor reports the error "an extension kept Pi where it was; nothing was rewound"
      And the file "a.txt" contains "one\nTWO\nthree\nfour\n5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh\nfile\n"
      And the transcript contains "Split."

    Scenario: If Pi dies in the middle, the files stay with the conversation
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the picker offers "stay"
      And Pi is killed
      Then the editor reports the error "Pi has ended; nothing was rewound"
      And the editor reports the error "Pi ended"
      And the file "a.txt" contains "one\nTWO\nthree\nfour\n5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh\nfile\n"
      When I cancel the picker

    Scenario: If a later file cannot be saved, the earlier ones are put back
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      And the prompt is "Shout"
      And I run Lua:
        """
        local open = vim.uv.fs_open
        vim.uv.fs_open = function(path, ...)
          if path:find("[new]", 1, true) then
            return nil, "", "ENOSPC"
          end
          return open(path, ...)
        end
        """
      And I run ":Pi rewind undo"
      Then the editor reports the error "src/[new] %.txt could not be saved"
      And the transcript contains "nothing was rewound"
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"
      And the file "src" does not exist
      And the transcript does not contain "Split."

    Scenario: A move that is asked for as soon as the last has arrived has its say in the transcript too
      When I run Lua:
        """
        vim.api.nvim_buf_attach(vim.fn.bufnr("pivi://*/prompt"), false, { on_lines = function()
          vim.schedule(function() vim.cmd("call writefile([], 'src') | Pi rewind undo") end)
          return true
        end })
        """
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the editor reports the error "src is in the way"
      And the transcript contains "Rewound the conversation and 2 files"
      And the transcript contains "nothing was rewound"

    Scenario: A rewind is refused during a run
      Given the model holds its next reply
      And the model replies "Thought."
      When I run ":Pi ask Think"
      And the model is holding
      And I run ":Pi rewind"
      Then the screen shows "no going back during a run"
      And the file "a.txt" contains "5a"
      When I run ":Pi changes"
      Then the screen shows "Changes in this session · 2 files"
      When the model is released

    Scenario: A fork leaves the files and says so; the tree's keys take them from branch to branch
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
        """
      And the model replies "Counted."
      When I run ":Pi fork"
      And I choose "Split five" in the picker
      And I answer the dialog "Move?" with "go"
      Then the screen shows "Only the conversation moved. Pi's changes to 2 files"
      And the file "a.txt" contains "5a"
      When I press "<C-u>Count<C-s>"
      And Pi is idle
      And I run ":Pi tree"
      And the cursor is on a line with "◀ here"
      And I go to the line with "Shouted."
      And I press "r"
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Shout"
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"
      And the file "src/[new] %.txt" does not exist
      When I run ":Pi tree"
      And the cursor is on a line with "◀ here"
      And I go to the line with "Split five"
      And I press "R"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Split."
      And the file "a.txt" contains "one\nTWO\nthree\nfour\n5a\n5b\nsix"
      And the file "src/[new] %.txt" contains "fresh"

  Rule: In other sessions

    Scenario: A rewind that passed by unsaved text, which never had the change, is put back and undone past it too
      Given Pi has the extension "fixtures/stay.ts"
      And the model calls "bash" with:
        """
        {"command": "echo seven >> a.txt"}
        """
      And the model replies "Added."
      When I run ":edit a.txt"
      And I press "Omine<Esc>"
      And I run ":Pi ask Add"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Add" in the picker
      And I answer the dialog "Move?" with "stay"
      Then the editor reports the error "nothing was rewound"
      And the file "a.txt" contains "six\nseven\n"
      When I run ":Pi rewind"
      And I choose "Add" in the picker
      And I answer the dialog "Move?" with "go"
      Then the prompt is "Add"
      And the file "a.txt" does not contain "seven"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the transcript contains "Added."
      And the file "a.txt" contains "six\nseven\n"
      And the file "a.txt" does not contain "mine"
      And the buffer "a.txt" contains "mine\none"

    Scenario Outline: A rewind is undone exactly, with the user's line just <where> the one that Pi added
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "six", "newText": "six\nseven"}]}
        """
      And the model replies "Added."
      When I run ":edit a.txt"
      And I run ":Pi ask Add"
      And Pi is idle
      And I press "<keys>mine<Esc>"
      And I run ":Pi rewind"
      And I choose "Add" in the picker
      Then the prompt is "Add"
      And the file "a.txt" contains "six\nmine\n"
      When the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi rewind undo"
      Then the transcript contains "Added."
      And the file "a.txt" contains "six\n<lines>\n"

      Examples:
        | where | keys | lines       |
        | below | Go   | seven\nmine |
        | above | GO   | mine\nseven |

    Scenario Outline: The user's file in place of a removed one is in the way of <move>, also once Pi has edited it
      Given the model calls "write" with:
        """
        {"path": "n.txt", "content": "fresh\n"}
        """
      And the model replies "Made."
      And the model calls "edit" with:
        """
        {"path": "n.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Edited."
      When I run ":Pi ask Make"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Make" in the picker
      And the screen shows "removed n.txt"
      And I run ":call writefile(['precious', 'two'], 'n.txt')"
      And I run ":Pi ask Edit"
      And Pi is idle
      And I run ":Pi tree"
      And the screen shows "◀ here"
      And I go to the line with "Make"
      And I press "<keys>"
      Then the editor reports the error "n.txt is in the way"
      And the file "n.txt" contains "precious\nTWO"
      When I run ":call rename('n.txt', 'mine.txt')"
      And I run ":Pi tree"
      And the screen shows "◀ here"
      And I go to the line with "Make"
      And I press "<keys>"
      Then the screen shows "brought back n.txt"
      And the file "n.txt" contains "fresh"
      And the file "mine.txt" contains "precious\nTWO"

      Examples:
        | move             | keys                 |
        | an undo          | q:Pi rewind undo<CR> |
        | the other branch | R                    |

    Scenario: A removed file comes back byte for byte, though Pi has made another of its name since
      Given the model calls "write" with:
        """
        {"path": "n.txt", "content": "\ufeffa\r\nb\r\n"}
        """
      And the model replies "Made."
      And the model calls "write" with:
        """
        {"path": "n.txt", "content": "other\n"}
        """
      And the model replies "Again."
      When I run ":Pi ask Make"
      And Pi is idle
      And I run ":bwipeout n.txt"
      And I run ":Pi rewind"
      And I choose "Make" in the picker
      And the screen shows "removed n.txt"
      And I run ":Pi ask Anew"
      And Pi is idle
      And the file "n.txt" contains "other"
      And I run ":Pi rewind undo"
      Then the screen shows "Undid the rewind"
      And the Lua expression "vim.fn.readblob('n.txt') == '\239\187\191a\13\10b\13\10'" is true

    Scenario: Two edits far apart in one file show with a gap between them, and count as one file
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
        """
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "nine", "newText": "NINE"}]}
        """
      And the model replies "Shouted."
      When I run ":call writefile(['seven', 'eight', 'nine'], 'a.txt', 'a')"
      And I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi changes"
      Then the screen shows:
        """
         4 four
        ⋯
         6 six
        """
      When I press "q"
      And I run ":Pi tree"
      Then the screen shows "● Shout  ◀ here  ✎ 1 file  → Shouted."

    Scenario: Typing between two edits is neither shown as Pi's nor rewound
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Once."
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "six", "newText": "SIX"}]}
        """
      And the model replies "Twice."
      When I run ":edit a.txt"
      And I run ":Pi ask First"
      And Pi is idle
      And I press "4GA, mine<Esc>"
      And I run ":Pi ask Second"
      And Pi is idle
      And I run ":Pi changes"
      Then the screen shows "1 file · +2 -2"
      When I press "q"
      And I run ":Pi rewind"
      And I choose "First" in the picker
      Then the prompt is "First"
      And the file "a.txt" contains "one\ntwo\nthree\nfour, mine\nfive\nsix"

    Scenario: What a format-on-save hook changed with Pi's edit is rewound too, and no hook runs
      Given the model calls "edit" with:
        """
        {"path": "b.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
        """
      And the model replies "Shouted."
      When I run ":call writefile(['one', 'two', 'three  '], 'b.txt') | edit b.txt"
      And I run ":autocmd BufWritePre b.txt %s/ *$//e"
      And I run ":autocmd BufWritePost b.txt call writefile(['formatted'], 'b.txt', 'a')"
      And I run ":Pi ask Shout"
      And Pi is idle
      Then the Lua expression "vim.fn.readblob('b.txt') == 'ONE\ntwo\nthree\nformatted\n'" is true
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      Then the screen shows "restored b.txt"
      And the Lua expression "vim.fn.readblob('b.txt') == 'one\ntwo\nthree  \n'" is true
      When I run ":Pi rewind undo"
      Then the screen shows "Undid the rewind"
      And the Lua expression "vim.fn.readblob('b.txt') == 'ONE\ntwo\nthree\nformatted\n'" is true

    Scenario: Of a reviewed edit, what was accepted is shown and rewound
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}, {"oldText": "six", "newText": "SIX"}]}
        """
      And the model replies "Understood."
      When I run ":let g:pivi_review = v:true"
      And I run ":edit a.txt"
      And I run ":Pi ask Edit"
      And the screen shows "1/2"
      And I press "gagx"
      And Pi is idle
      And I run ":Pi changes"
      Then the screen shows "1 file · +1 -1"
      When I press "q"
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "restored a.txt"
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"

    Scenario: A rename is rewound in all of its files
      Given lua-language-server is installed
      And the project is a copy of "fixtures/language-servers"
      And a file "cart.lua" containing:
        """
        local cart = {}
        function cart.total() end
        return cart
        """
      And a file "till.lua" containing:
        """
        require("cart").total()
        """
      And the model calls "nvim_rename" with:
        """
        {"path": "cart.lua", "line": 2, "symbol": "total", "newName": "amount"}
        """
      And the model replies "Renamed."
      When I run ":luafile .nvim.lua"
      And I run ":let [g:pivi_bridge_timeout, g:pivi_lsp_timeout] = [120000, 0]"
      And I run ":edit cart.lua"
      And I run ":Pi ask Rename"
      And Pi is idle
      And the file "till.lua" contains "amount"
      And I run ":Pi rewind"
      And I choose "Rename · 2 files" in the picker
      Then the prompt is "Rename"
      And the file "cart.lua" contains "cart.total()"
      And the file "till.lua" contains ".total()"

    Scenario: All files that another tool changed through Pi's tools are rewound
      Given Pi has the extension "fixtures/nested.ts"
      And the model calls "stamp" with:
        """
        {}
        """
      And the model replies "Stamped."
      When I run ":Pi ask Stamp"
      And Pi is idle
      And the file "b.txt" contains "stamp"
      And I run ":Pi rewind"
      And I choose "Stamp · 2 files" in the picker
      Then the prompt is "Stamp"
      And the file "a.txt" contains "one\ntwo"
      And the file "b.txt" does not exist

    Scenario Outline: A file with <form> comes back byte for byte, after a restart too
      Given the model calls "edit" with:
        """
        {"path": "form.txt", "edits": [{"oldText": "two", "newText": "2\n2"}]}
        """
      And the model also calls "write" with:
        """
        {"path": "made.txt", "content": "\ufeffa\r\nb\r\n"}
        """
      And the model replies "Edited."
      When I run Lua:
        """
        local file = assert(io.open("form.txt", "wb"))
        file:write("<bytes>")
        file:close()
        """
      And I run ":Pi ask Edit"
      And Pi is idle
      And the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "Rewound the conversation and 2 files"
      And the Lua expression "vim.fn.readblob('form.txt') == '<bytes>'" is true
      When the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi rewind undo"
      Then the screen shows "brought back made.txt"
      And the Lua expression "vim.fn.readblob('made.txt') == '\239\187\191a\13\10b\13\10'" is true

      Examples:
        | form                         | bytes                              |
        | CRLF and no last newline     | one\13\10two\13\10three            |
        | Latin-1                      | caf\233\10two\10                   |
        | UTF-16 and a byte-order mark | \255\254t\000w\000o\000\10\000     |

    Scenario Outline: A file gets its form back when Pi's text <hides>
      Given the model calls "write" with:
        """
        {"path": "form.txt", "content": "<content>"}
        """
      And the model replies "Written."
      When I run ":lua file = io.open('form.txt', 'wb'); file:write('<bytes>'); file:close()"
      And I run ":Pi ask Write"
      And Pi is idle
      And I run ":lua written = vim.fn.readblob('form.txt'); vim.cmd.bwipeout('form.txt')"
      And I run ":Pi rewind"
      And I choose "Write" in the picker
      Then the screen shows "restored form.txt"
      And the Lua expression "vim.fn.readblob('form.txt') == '<bytes>'" is true
      When I run ":Pi rewind undo"
      Then the screen shows "Undid the rewind, in the conversation and 1 file"
      And the Lua expression "vim.fn.readblob('form.txt') == written" is true

      Examples:
        | hides                     | bytes          | content        |
        | has no Latin-1 letter     | caf\233\10     | cafe\\n        |
        | has no line to end        | a\13\10b\13\10 | a              |
        | has other line ends       | a\10b\10       | a\r\\nc\r\\n   |
        | differs only in line ends | a\13\10b\10    | a\r\\nb\r\\n   |
        | has a byte-order mark     | a\10b\10       | \ufeffa\\nc\\n |

    Scenario: Folders that Pi made go with their files, unless they hold anything else
      Given the model calls "write" with:
        """
        {"path": "mine/made/a.txt", "content": "a"}
        """
      And the model calls "write" with:
        """
        {"path": "mine/made/deep/er/b.txt", "content": "b"}
        """
      And the model also calls "write" with:
        """
        {"path": "shared/c.txt", "content": "c"}
        """
      And the model replies "Written."
      When I run ":call mkdir('mine')"
      And I run ":Pi ask Write"
      And Pi is idle
      And I run ":call writefile(['mine'], 'shared/d.txt')"
      And I run ":Pi rewind"
      And I choose "Write" in the picker
      Then the screen shows "Rewound the conversation and 3 files"
      And the Lua expression "vim.fn.join(vim.fn.glob('**', true, true)) == 'a.txt mine shared shared/d.txt'" is true
      When I run ":Pi rewind undo"
      Then the file "mine/made/deep/er/b.txt" contains "b"

    Scenario: A file that a shell command removed, and Pi wrote anew, is as it was at each prompt
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model calls "bash" with:
        """
        {"command": "rm a.txt"}
        """
      And the model replies "Removed."
      And the model calls "write" with:
        """
        {"path": "a.txt", "content": "anew\n"}
        """
      And the model replies "Written."
      When I run ":Pi ask First"
      And Pi is idle
      And I run ":Pi ask Second"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "First" in the picker
      Then the screen shows "restored a.txt"
      And the file "a.txt" contains "one\ntwo\nthree"
      When I run ":Pi rewind undo"
      Then the screen shows "Undid the rewind"
      And the file "a.txt" contains "anew"
      When I run ":Pi rewind"
      And I choose "Second" in the picker
      Then the screen shows "removed a.txt"
      And the file "a.txt" does not exist

    Scenario: What the user typed into a new buffer is still there after a rewind
      Given the model calls "edit" with:
        """
        {"path": "new.txt", "edits": [{"oldText": "mine", "newText": "MINE"}]}
        """
      And the model replies "Edited."
      When I run ":edit new.txt"
      And I press "imine<Esc>"
      And I run ":Pi ask Edit"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "restored new.txt"
      And the file "new.txt" contains "mine"

    Scenario: Symbolic links stay links, and an odd name stays a name
      Given the model calls "edit" with:
        """
        {"path": "link.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
        """
      And the model also calls "write" with:
        """
        {"path": "dangling.txt", "content": "made\n"}
        """
      And the model also calls "write" with:
        """
        {"path": "$HOME `x` é#|.txt", "content": ""}
        """
      And the model replies "Edited."
      When I run ":lua vim.uv.fs_symlink('a.txt', 'link.txt'); vim.uv.fs_symlink('target.txt', 'dangling.txt')"
      And I run ":Pi ask Edit"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "Rewound the conversation and 3 files"
      And the file "a.txt" contains "one"
      And the Lua expression "vim.fn.join(vim.fn.readdir('.')) == 'a.txt dangling.txt link.txt'" is true
      When I run ":Pi rewind undo"
      Then the screen shows "Undid the rewind, in the conversation and 3 files"
      And the file "target.txt" contains "made"
      And the Lua expression "vim.fn.getftype('link.txt') .. vim.fn.getftype('dangling.txt') == 'linklink'" is true

    Scenario: Of two sessions that edited one file, only the rewound one's edit goes
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Once."
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "three", "newText": "THREE"}]}
        """
      And the model replies "Twice."
      When I run ":Pi ask First"
      And Pi is idle
      And I run ":Pi start other"
      And I run ":Pi ask Second"
      And Pi is idle
      And I run ":Pi rewind"
      Then the picker offers exactly:
        """
        Second · 1 file
        """
      When I choose "Second" in the picker
      Then the screen shows "restored a.txt"
      And the file "a.txt" contains "one\nTWO\nthree"

    Scenario: A rewind goes back past a compaction
      Given Pi has the settings:
        """
        {"compaction": {"keepRecentTokens": 1}}
        """
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
        """
      And the model replies "Understood."
      And the model replies "Other."
      And the model replies "Summary."
      And the model replies "Summary."
      When I run ":Pi ask Edit"
      And Pi is idle
      And I run ":Pi ask More"
      And Pi is idle
      And I run ":Pi compact"
      And Pi is idle
      And the session file contains "Summary."
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "Rewound the conversation and 1 file"
      And the file "a.txt" contains "one\ntwo"
      When I run ":Pi rewind undo"
      Then the file "a.txt" contains "ONE\ntwo"
      And the transcript contains "Other."

    Scenario: The record is private, has a format, grows with the edits, and is outside the project and the session
      Given the model calls "edit" with:
        """
        {"path": "big.txt", "edits": [{"oldText": "line 00001", "newText": "first"}]}
        """
      And the model replies "Once."
      And the model calls "edit" with:
        """
        {"path": "big.txt", "edits": [{"oldText": "line 20000", "newText": "last"}]}
        """
      And the model replies "Twice."
      When I run ":call writefile(map(range(1, 20000), {_, n -> printf('line %05d', n)}), 'big.txt')"
      And I run ":Pi ask First"
      And Pi is idle
      And I run ":lua path = vim.fn.glob(vim.fn.stdpath('state') .. '/pivi/changes/*'); size = vim.fn.getfsize(path)"
      And I run ":Pi ask Second"
      And Pi is idle
      Then the Lua expression "vim.fn.getfsize(path) > size and vim.fn.getfsize(path) < size + 500" is true
      And the Lua expression "vim.fn.getfperm(path) == 'rw-------' and vim.fn.getfperm(vim.fs.dirname(path)) == 'rwx------'" is true
      And the Lua expression "vim.json.decode(vim.fn.readfile(path)[3]).format == 2" is true
      And the Lua expression "vim.fn.join(vim.fn.readdir('.')) == 'a.txt big.txt'" is true
      And the model was not sent "line 10000"
      And the session file does not contain "line 10000"

    Scenario: A full record begins anew, and old records make room
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Once."
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "six", "newText": "SIX"}]}
        """
      And the model replies "Twice."
      When I run ":Pi ask First"
      And Pi is idle
      And I run Lua:
        """
        local function grow(path, bytes)
          local fd = assert(vim.uv.fs_open(path, "a", 384))
          assert(vim.uv.fs_ftruncate(fd, bytes))
          vim.uv.fs_close(fd)
        end
        local path = vim.fn.glob(vim.fn.stdpath("state") .. "/pivi/changes/*")
        old = vim.fs.dirname(path) .. "/old.jsonl"
        grow(path, 128 * 2 ^ 20 - 10)
        grow(old, 1000 * 2 ^ 20)
        vim.uv.fs_utime(old, 1, 1)
        """
      And I run ":Pi ask Second"
      Then the screen shows "the record of changes was full; earlier ones cannot be rewound"
      And the Lua expression "vim.uv.fs_stat(old) == nil" is true
      When Pi is idle
      And I run ":Pi rewind"
      And I choose "Second" in the picker
      Then the prompt is "Second"
      And the file "a.txt" contains "TWO\nthree\nfour\nfive\nsix"
      When I run ":Pi rewind"
      And I choose "First" in the picker
      Then the editor reports the error "a.txt: no whole record"

    Scenario: A session that is not stored is rewound with nothing on disk
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Edited."
      When I run ":lua vim.g.pivi_arguments = { '--no-session' }"
      And I run ":Pi ask Edit"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "restored a.txt"
      And the file "a.txt" contains "two"
      And the file "~/.local/state/nvim/pivi" does not exist

    Scenario: With nothing changed, or a wrong word, there is a message
      Given the model replies "Hello."
      When I run ":Pi ask Hi"
      And Pi is idle
      And I run ":Pi changes"
      Then the screen shows "Pi changed no file in this session"
      When I run ":Pi rewind all"
      Then the editor reports the error "usage: :Pi rewind [undo]"

  Rule: After Pi has edited a secret

    Background:
      Given a file ".env" containing:
        """
        PORT=1
        KEY=hunter2
        """
      And a file "~/.config/nvim/init.lua" containing:
        """
        -- The copy of the project is compressed, so it counts whatever it holds.
        function copies()
          local folders = { vim.fn.stdpath("state"), vim.fn.stdpath("cache") }
          return vim.iter(folders):map(function(path)
            return vim.fs.find(function(name, folder)
              return folder:find("/mirrors/") or vim.fn.readblob(folder .. "/" .. name):find("hunter2")
            end, { path = path, type = "file", limit = math.huge })
          end):flatten():totable()
        end
        function session_file()
          return vim.fs.find(function(name, folder)
            return folder:find("/sessions/") and name:find("%.jsonl$")
          end, { path = vim.env.PI_CODING_AGENT_DIR or vim.env.HOME })[1]
        end
        """
      And the model calls "edit" with:
        """
        {"path": ".env", "edits": [{"oldText": "PORT=1", "newText": "PORT=2"}]}
        """
      And the model replies "Edited."
      When I run ":Pi ask Edit"
      And Pi is idle
      Then the Lua expression "vim.iter(copies()):any(function(path) return path:find('/changes/') end)" is true

    Scenario Outline: The record goes with its session, after <what>
      When <ending>
      And <ended>
      And the editor is restarted
      And I run ":lua assert(os.remove('.env') and os.remove(session_file()))"
      And I run ":Pi start"
      And Pi is idle
      Then the Lua expression "copies()" equals:
        """
        {}
        """

      Examples:
        | what   | ending               | ended                        |
        | a quit | I run ":qall"        | the editor exits with code 0 |
        | a kill | the editor is killed | Pi ends                      |

    Scenario: A session whose file was only moved keeps its record
      When the editor is restarted
      And I run ":lua moved = vim.fs.dirname(session_file()) .. '/kept.jsonl'; assert(os.rename(session_file(), moved))"
      And I run ":Pi start"
      And Pi is idle
      And I run ":lua vim.cmd.Pi('resume', moved)"
      And the transcript contains "Edited."
      And I run ":Pi rewind"
      And I choose "Edit" in the picker
      Then the screen shows "restored .env"
      And the file ".env" contains "PORT=1"

  Rule: While Pi is starting from a stored session

    Scenario: The changes show without waiting for Pi
      Given Pi has the extension "fixtures/extensions/slow-start.ts"
      And a file "go-on" containing:
        """
        """
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Shouted."
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":call delete('go-on')"
      And the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi changes"
      Then the screen shows "Changes in this session"
      And the screen shows "TWO"
      And the Lua expression "require('pivi').status().state == 'starting'" is true
      Given a file "go-on" containing:
        """
        """
      Then Pi is idle
