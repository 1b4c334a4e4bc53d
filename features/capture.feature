@rewind
Feature: Whatever changes a file is seen, and can be taken back
  Each call's changes to the project are recorded with it, whichever tool made them.

  Boundary: The disk does not say who wrote a file. What another program changes while a call runs counts as that call's, and what a command's background process changes later counts as the user's.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 200 columns by 45 rows
    And a file "a.txt" containing:
      """
      one
      two
      three
      four
      five
      six
      """
    And a file "~/.config/nvim/init.lua" containing:
      """
      function sh(command) return vim.fn.system({ "sh", "-c", command }) end
      function tree() return sh("find . -name .git -prune -o -print | sort | xargs ls -dl | cut -c1-10; cat * */* | cksum") end
      """

  Scenario: One turn of sed, git mv, a heredoc and three edits is all listed, and all comes back
    Given the model calls "bash" with:
      """
      {"command": "sed -i s/two/TWO/ a.txt"}
      """
    And the model calls "bash" with:
      """
      {"command": "git mv old.txt new.txt"}
      """
    And the model calls "bash" with:
      """
      {"command": "mkdir bin; cat > bin/run <<END\necho run\nEND\nchmod +x bin/run b.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "six", "newText": "SIX"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "new.txt", "edits": [{"oldText": "old", "newText": "new"}]}
      """
    And the model also calls "edit" with:
      """
      {"path": "c.txt", "edits": [{"oldText": "c", "newText": "C"}]}
      """
    And the model replies "Done."
    When I run Lua:
      """
      sh([[echo old > old.txt; echo b > b.txt; echo c > c.txt; chmod 644 b.txt; git init -q; git add .
        git -c user.name=a -c user.email=a@example.com commit -qm a; echo uncommitted >> a.txt]])
      before = tree()
      """
    And I run ":Pi ask Work"
    Then the screen shows "bash sed -i s/two/TWO/ a.txt · no output · changed a.txt"
    And the transcript contains "git mv old.txt new.txt · no output · created new.txt, removed old.txt"
    And the transcript contains "· changed b.txt, created bin/run"
    And Pi is idle
    And the model was not sent "piviChanges"
    When I run ":Pi changes"
    Then the screen shows:
      """
      Changes in this session · 5 files · +5 -4

      a.txt    +2 -2
      b.txt    mode 644 → mode 755
      bin/run  +1 -0  new
      c.txt    +1 -1
      new.txt  +1 -1  renamed from old.txt
      """
    And the screen shows " 7 uncommitted"
    When I press "q"
    And I run ":Pi rewind"
    And I choose "Work" in the picker
    Then the screen shows "Rewound the conversation and 6 files"
    And the Lua expression "tree() == before" is true
    When I run ":Pi rewind undo"
    Then the file "new.txt" contains "new"
    And the Lua expression "sh('bin/run') == 'run' .. string.char(10)" is true

  Scenario: A command's changes show in its detail, its diff and the trail, also after a restart
    Given the model calls "bash" with:
      """
      {"command": "sed -i s/one/1/ a.txt"}
      """
    And the model calls "bash" with:
      """
      {"command": "sed -i 's/two/TWO/; s/six/SIX/' a.txt; touch b c d; exit 3"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Work"
    Then the tool "bash" failed with "code 3"
    When Pi is idle
    And I press "ggOmine<Esc>"
    And I run ":Pi trail"
    Then the Lua expression "vim.fn.join(vim.tbl_map(function(item) return item.lnum end, vim.fn.getqflist())) == '2 3 7 1 1 1'" is true
    When the editor is restarted
    And I run ":Pi resume"
    Then the transcript contains "exited with code 3 · changed a.txt, created b, c and 1 more"
    When I run ":Pi diff"
    Then the screen shows "Changes by bash sed -i 's/two/TWO/"
    And the screen shows:
      """
       1 1
      -2 two
      +2 TWO
      """
    When I press "q"
    And I run ":Pi detail"
    Then the screen shows "created d"
    When I press "q"
    And I run ":Pi trail"
    Then the screen shows "a.txt|6| changed by bash sed -i 's/two"

  Scenario Outline: An edit and then a formatter, <how>, go back to the bytes from before
    Given the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "two  2"}]}
      """
    And the model calls "bash" with:
      """
      {"command": "sed -i 's/  / /; s/^/> /' a.txt"}
      """
    And the model replies "Done."
    When I run ":lua sh([[<setup>]]); before = tree()"
    And I run ":Pi ask Work"
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Work · 1 file" in the picker
    Then the screen shows "restored a.txt"
    And the Lua expression "tree() == before" is true

    Examples:
      | how                        | setup                   |
      | in a file with CRLF        | sed -i 's/$/\r/' a.txt  |
      | in a file that git ignores | echo a.txt > .gitignore |

  Scenario: So do the changes of an extension's tool, its nested call and its handler, of nvim_lua and of a save hook
    Given Pi has the extension "fixtures/writes-files.ts"
    And the model calls "generate" with:
      """
      {}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
      """
    And the model calls "nvim_lua" with:
      """
      {"code": "vim.fn.writefile({'lua'}, 'lua.txt') vim.fn.setbufline('a.txt', 4, 'FOUR')"}
      """
    And the model replies "Done."
    When I run ":edit a.txt | autocmd BufWritePost a.txt call writefile(['tags'], 'tags')"
    And I run ":lua before = tree()"
    And I run ":Pi ask Work"
    Then the transcript contains "generate · done · created nested.txt, own.txt"
    And the transcript contains "edit a.txt · +1 -1 · changed a.txt, created tags"
    And the transcript contains "· changed a.txt, created lua.txt"
    When Pi is idle
    And I run ":Pi rewind"
    And I choose "Work · 5 files" in the picker
    Then the screen shows "Rewound the conversation and 5 files"
    And the Lua expression "tree() == before" is true
    And the buffer "a.txt" contains "one\ntwo\nthree\nfour"

  Scenario: So do those of an edit tool that an extension has replaced
    Given a file "mine.ts" containing:
      """
      import { createWriteToolDefinition } from "@earendil-works/pi-coding-agent";
      export default (pi) => pi.registerTool(createWriteToolDefinition(process.cwd()));
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "other"}
      """
    And the model replies "Done."
    When I run ":let g:pivi_arguments = ['--extension', 'mine.ts'] | call writefile(['a.txt'], '.gitignore')"
    And I run ":Pi ask Work"
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Work · 1 file" in the picker
    Then the file "a.txt" contains "one\ntwo"

  Rule: While a command runs

    Background:
      Given the model calls "bash" with:
        """
        {"command": "sed -i s/one/ONE/ a.txt; echo > ../begun; cat ../gate; sed -i s/six/SIX/ a.txt"}
        """
      When I run ":call system('mkfifo ../gate')"
      And I run ":Pi ask Work"
      And the file "../begun" exists

    Scenario: What the user saves, and what another session edits, is not the command's
      Given the model calls "write" with:
        """
        {"path": "other.txt", "content": "other\n"}
        """
      And the model replies "Written."
      And the model replies "Done."
      When I run ":topleft split a.txt | call setline(3, 'mine') | write"
      And I run ":Pi start other"
      And I run ":Pi ask Write"
      And the screen shows "Written."
      And I run ":call system('echo > ../gate')"
      And Pi is idle
      And I run ":Pi stop"
      And I run ":Pi rewind"
      And I choose "Work · 1 file" in the picker
      Then the file "a.txt" contains "one\ntwo\nmine\nfour\nfive\nsix"
      And the file "other.txt" exists

    Scenario: If Pi is killed, what the command had done is recorded
      When Pi is killed
      Then the editor reports the error "Pi ended"
      When I run ":Pi restart"
      And I run ":Pi rewind"
      Then the picker offers exactly:
        """
        Work · 1 file
        """
      When I choose "Work" in the picker
      Then the file "a.txt" contains "one\ntwo"

    Scenario: If Neovim is killed, the call is not covered, and its copy of the project goes with the next run
      Given the model replies "Hello."
      When the editor is killed
      And Pi ends
      And the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi ask Hi"
      And Pi is idle
      And I run ":Pi rewind"
      Then the picker offers "Work · 1 call not covered"
      When I cancel the picker
      And I run ":Pi stop"
      Then the file "~/.cache/nvim/pivi/mirrors" does not exist

  Rule: A call that is not covered

    Background:
      Given the model calls "bash" with:
        """
        {"command": "sed -i s/one/ONE/ a.txt; dd of=big bs=1 seek=17000000 count=0 2>/dev/null"}
        """
      And the model replies "Done."
      When I run ":Pi ask Work"
      Then the screen shows "not covered: big is larger than 16 MB"
      And "not covered: big" is highlighted as "PiviWarning"
      And Pi is idle

    Scenario: The changes and the picker say so before a rewind, and its report after it
      When I run ":Pi changes"
      Then the screen shows "Not covered: bash sed -i s/one/ONE/ a.txt; dd of=big"
      When I press "q"
      And I run ":Pi rewind"
      And I choose "Work · 1 file · 1 call not covered" in the picker
      Then the transcript contains "restored a.txt\nNot covered, so not all of it is rewound:\nbash sed"
      And the file "big" exists

    Scenario: A rewind from the tree asks first
      When I run ":Pi tree"
      And the screen shows "✎ 1 file  not covered"
      And I press "r"
      And I answer the dialog "(big is larger than 16 MB). Rewind the rest?" with "Cancel"
      Then the screen shows "cancelled; nothing was changed"
      And the file "a.txt" contains "ONE"
      When I run ":Pi tree"
      And the screen shows "◀ here"
      And I press "r"
      And I choose "Rewind the rest" in the picker
      Then the file "a.txt" contains "one"
      And the prompt is "Work"

  Rule: In other places and moments

    Scenario: In the home folder a command is not covered, and an edit is rewound all the same
      Given the model calls "bash" with:
        """
        {"command": "true"}
        """
      And the model calls "write" with:
        """
        {"path": "note.txt", "content": "note"}
        """
      And the model replies "Done."
      When I run ":cd ~"
      And I run ":Pi ask Work"
      Then the transcript contains "bash true · no output · not covered: the home folder is no project\n(no output)\nwrite note.txt · 1 line\n"
      When Pi is idle
      And I run ":Pi rewind"
      And I choose "Work · 1 file · 1 call not covered" in the picker
      Then the file "~/note.txt" does not exist

    Scenario: Files that are open in the editor are recorded among hundreds, and a folder that stays is named
      Given the model calls "bash" with:
        """
        {"command": "sed -i s/var/changed/ src/*; mkdir out; touch out/a out/a.log"}
        """
      And the model replies "Done."
      When I run ":lua sh('echo *.log > .gitignore; mkdir src; for n in $(seq 300); do echo var > src/$n; done')"
      And I run ":for name in glob('src/?0', 1, 1) | call bufload(bufadd(name)) | endfor"
      And I run ":Pi ask Work"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Work · 301 files" in the picker
      Then the transcript contains "kept out/, which holds other files"
      And the Lua expression "sh('cat src/* | sort -u') == 'var' .. string.char(10)" is true

    Scenario: A call that did not run, and one that only reads, are covered
      Given the model calls "bash" with:
        """
        {}
        """
      And the model also calls "read" with:
        """
        {"path": "a.txt"}
        """
      And the model replies "Done."
      When I run ":Pi ask Work"
      Then the tool "bash" failed with "command"
      When Pi is idle
      And I run ":Pi rewind"
      Then the picker offers exactly:
        """
        Work
        """
      When I cancel the picker

    Scenario: A prompt in the editor holds up no command, and its changes are recorded after it
      Given the model holds its next reply
      And the model calls "bash" with:
        """
        {"command": "echo made > b.txt"}
        """
      And the model replies "Done."
      When I run ":Pi ask Work"
      And the model is holding
      And I press "q:"
      And the model is released
      Then the model was sent "(no output)"
      When I press ":quit<CR>"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Work · 1 file" in the picker
      Then the file "b.txt" does not exist
