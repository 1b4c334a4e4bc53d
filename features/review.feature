@review
Feature: Review
  With review on, an edit waits in its buffer as hunks, and only what the user accepts is saved.

  Boundary: A shell command or nvim_lua has run by the time that its changes are reviewed. They can be set to ask first.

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
    And a file "~/.config/nvim/init.lua" containing:
      """
      vim.g.pivi_review = true
      function lines() return vim.fn.join(vim.fn.getbufline("a.txt", 1, "$")) end
      function disk() return vim.fn.join(vim.fn.readfile("a.txt")) end
      """

  Rule: Three hunks wait

    Background:
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}, {"oldText": "three", "newText": "3a\n3b"}, {"oldText": "five\n", "newText": ""}]}
        """
      When I run ":edit a.txt"
      And I run ":Pi ask Edit"
      Then the screen shows:
        """
        one
        ONE
        ▸ 1/3  ga accept  gx reject  gm modify  gs say why  g? keys
        two
        three
        3a
        3b
        2/3
        four
        five
        3/3
        """

    Scenario: Hunks are accepted, changed and rejected one by one, and one u takes them back
      Given the model replies "Understood."
      Then "ONE" is highlighted as "PiviAdded"
      And "five" is highlighted as "PiviRemoved"
      And the screen shows "review a.txt"
      When I press "ga"
      Then the screen shows "1/3 ✓ accepted"
      And the Lua expression "lines() == 'one two three four five six' and disk() == lines()" is true
      When I press "gm"
      Then the screen shows "<C-s> accepts, q goes back"
      When I press "jccmine<C-s>"
      Then the screen shows "2/3 ✓ accepted"
      When I press "gs"
      And I answer the dialog "tell Pi why" with "five is needed"
      Then the screen shows "✓ edit a.txt · +3 -2, 2 of 3 hunks taken, 1 changed"
      And the tool "edit" returned "At line 1, APPLIED:\n-one\n+ONE\nAt line 3, CHANGED by the user, and applied as:\n-three\n+3a\n+mine\nAt line 5, REJECTED (the user says: five is needed):\n-five\n"
      And the model was not sent "Successfully replaced"
      And the transcript contains "+4 mine"
      And the transcript does not contain "3b"
      And the screen does not show "/3"
      And the screen does not show "review a.txt"
      And the Lua expression "lines() == 'ONE two 3a mine four five six' and disk() == lines()" is true
      When I press "u"
      Then the Lua expression "lines() == 'one two three four five six'" is true

    Scenario: All are accepted at once, and the keys go back
      Given the model replies "Understood."
      When I press "g?"
      Then the screen shows "gA            Accept every hunk that waits"
      When I press "qgA"
      Then the screen shows "Understood."
      And the tool "edit" returned "The user reviewed this change and accepted all of it."
      And the Lua expression "disk() == 'ONE two 3a 3b four six'" is true
      And the Lua expression "#vim.api.nvim_buf_get_keymap(0, 'n') == 0" is true

    Scenario: All are rejected at once
      Given the model replies "Understood."
      When I press "gX"
      Then the screen shows "✗ edit a.txt · Rejected by the user."
      And the tool "edit" failed with "Nothing was changed.\nAt line 1, REJECTED:\n-one\n+ONE"
      And the Lua expression "lines() == 'one two three four five six' and disk() == lines()" is true

    Scenario: The user moves between hunks, and changes their mind
      Given the model replies "Understood."
      When I press "2]cgx"
      Then the screen shows "3/3 ✗ rejected"
      And the screen shows "▸ 1/3"
      When I press "[cgagxgx"
      Then the screen shows "1 of 3 hunks taken"
      And the Lua expression "disk() == 'one two three four six'" is true

    Scenario: The keys work from the prompt, which keeps the focus
      Given the model replies "Understood."
      When I go to the prompt
      And I press "gxgagx"
      Then the screen shows "1 of 3 hunks taken"
      And the Lua expression "disk() == 'one two 3a 3b four five six' and vim.bo.filetype == 'pivi-prompt'" is true

    Scenario Outline: <command> rejects what waits
      Given the model replies "Understood."
      When I run "<command>"
      Then the screen shows "Rejected by the user."
      And the tool "edit" failed with "Rejected by the user."
      And the Lua expression "disk() == 'one two three four five six'" is true

      Examples:
        | command   |
        | :quit     |
        | :wq       |
        | :bwipeout |

    Scenario Outline: Closing the window keeps what was accepted, with <option>
      Given the model replies "Understood."
      When I run ":set <option>"
      And I press "ga<C-w>c"
      Then the screen shows "1 of 3 hunks taken"
      And the Lua expression "disk() == 'ONE two three four five six'" is true
      And the Lua expression "#vim.api.nvim_buf_get_keymap(vim.fn.bufnr('a.txt'), 'n') == 0" is true

      Examples:
        | option   |
        | hidden   |
        | nohidden |

    Scenario: It goes on while a window still shows the file
      Given the model replies "Understood."
      When I run ":split"
      And I press "ga"
      And I run ":close"
      Then the screen shows "1/3 ✓ accepted"
      When I press "3Ggagx"
      Then the screen shows "2 of 3 hunks taken"
      And the Lua expression "disk() == 'ONE two 3a 3b four five six'" is true

    Scenario: A key that is mapped meanwhile, as by a language server, waits until the review has ended
      Given the model replies "Understood."
      When I run ":nnoremap <buffer> gA A own<Esc>"
      And I press "j"
      Then the Lua expression "vim.fn.maparg('gA') == '<Plug>(pivi-accept-all)'" is true
      When I press "gA"
      Then the screen shows "Understood."
      When I press "gggA"
      Then the Lua expression "lines() == 'ONE own two 3a 3b four six'" is true

    Scenario: An accepted hunk that is rewritten waits again
      Given the model replies "Understood."
      When I press "gagggmcchalf<Esc>:write<CR>q"
      Then the screen shows "1/3 your version"
      When I run ":close"
      Then the screen shows "Rejected by the user."
      And the tool "edit" failed with "Rejected by the user."
      And the Lua expression "disk() == 'one two three four five six'" is true

    Scenario: The user's version does not replace a line that changed on disk unseen
      Given the model replies "Understood."
      When I press "gmccmine<Esc>"
      Then the screen shows "<C-s> accepts"
      When a file "a.txt" containing:
        """
        from a shell
        two
        three
        four
        five
        six
        """
      And I press "<C-s>"
      Then the screen shows "1/3 ! changed meanwhile"
      When I press "gX"
      Then the screen shows "Understood."
      And the tool "edit" failed with "Rejected by the user."
      And the Lua expression "disk() == 'from a shell two three four five six'" is true

    Scenario: Switching review off decides nothing
      Given the model replies "Understood."
      When I run ":Pi review off"
      Then the screen shows "review is off: later edits apply at once"
      When I press "gagX"
      Then the screen shows "1 of 3 hunks taken"

    Scenario: An inline edit says that it waits its turn
      Given the model replies "```\nSIX\n```"
      And the model replies "Understood."
      When I run ":6Pi edit Shout"
      Then the screen shows "the answer waits its turn after the review of a.txt"
      When I press "gX"
      Then the screen shows "▸ 1/1"
      And the screen shows "Understood."
      And the tool "edit" failed with "Rejected by the user."
      When I press "ga"
      Then the Lua expression "lines() == 'one two three four five SIX' and disk() ~= lines()" is true

    Scenario: No save accepts anything, and typing meanwhile is kept
      Given the model replies "Understood."
      When I run Lua:
        """
        vim.o.autowriteall = true
        vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave", "BufLeave" }, { nested = true, command = "silent! wall" })
        vim.api.nvim_create_autocmd("BufWritePre", { pattern = "a.txt", callback = function(event)
          vim.api.nvim_buf_set_lines(event.buf, 0, -1, true, vim.api.nvim_buf_get_lines(event.buf, 0, -1, true))
        end })
        """
      And I press "gaggOtop<Esc>:write<CR>"
      And I press "4GgmAx<Esc>:write<CR>:wall<CR>q"
      Then the screen shows:
        """
        three
        3ax
        3b
        2/3 your version
        """
      And the Lua expression "lines() == 'top one two three four five six' and disk() == lines()" is true
      When I press "gA"
      Then the screen shows "Understood."
      And the Lua expression "disk() == 'top ONE two 3ax 3b four six'" is true
      And the transcript contains "+4 3ax"

    Scenario: A hunk whose lines the user has changed is merged by hand, or not at all
      Given the model replies "Understood."
      When I press "A!<Esc>3GA?<Esc>gA"
      Then the screen shows "1/3 ! changed meanwhile"
      And the screen shows "these lines changed meanwhile: gm merges, gx keeps yours"
      When I press "gggmA!<C-s>"
      Then the screen shows "1/3 ✓ accepted"
      When I press "gx"
      Then the tool "edit" returned "At line 3, NOT APPLIED, since these lines were changed meanwhile"
      And the Lua expression "disk() == 'ONE! two three? four six'" is true

    Scenario: The file changes on disk meanwhile
      Given the model replies "Understood."
      When a file "a.txt" containing:
        """
        one
        two
        three
        four
        five
        six
        seven
        """
      And I press "gA"
      Then the screen shows "Understood."
      And the Lua expression "disk() == 'ONE two 3a 3b four six seven'" is true

    Scenario: The file and the buffer both change meanwhile
      Given the model replies "Understood."
      When I press "GA!<Esc>"
      And a file "a.txt" containing:
        """
        other
        """
      And I press "gA"
      Then the screen shows "not applied: a.txt has changed on disk"
      And the tool "edit" failed with "Nothing was changed."
      And the Lua expression "disk() == 'other' and lines() == 'one two three four five six!'" is true

    Scenario: A cancelled question leaves the hunk waiting
      Given the model replies "Understood."
      When I press "gs"
      And I cancel the picker
      Then the screen shows "cancelled; the hunk is as it was"
      When I press "gA"
      Then the tool "edit" returned "accepted all of it"

    Scenario Outline: <ending> cancels it, and the user's version of a hunk is kept
      When I press "gagmccmine<Esc>"
      And <step>
      Then the screen does not show "/3"
      And the Lua expression "lines() == 'one two three four five six' and disk() == lines()" is true
      And the Lua expression "#vim.api.nvim_buf_get_keymap(vim.fn.bufnr('a.txt'), 'n') == 0" is true
      When I go to the prompt
      And I press "<Up>"
      Then the prompt is "mine\n3b"

      Examples:
        | ending     | step                |
        | An abort   | I run ":Pi abort"   |
        | A restart  | I run ":Pi restart" |
        | A reload   | I run ":Pi reload"  |

    Scenario: Pi's death cancels it
      When I press "ga"
      And Pi is killed
      Then the editor reports the error "Pi ended"
      And the screen does not show "/3"
      And the Lua expression "lines() == 'one two three four five six' and disk() == lines()" is true

    Scenario: Leaving Neovim takes nothing
      When I press "ga"
      Then the screen shows "1/3 ✓ accepted"
      When I run ":wqall"
      Then Pi has 0 running processes
      And the file "a.txt" contains "one\ntwo\nthree\nfour\nfive\nsix"

    Scenario: A second session's edit of the file waits its turn
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "six", "newText": "SIX"}]}
        """
      And the model replies "Understood."
      And the model replies "Understood."
      When I run ":Pi start second"
      And I run ":Pi ask More"
      Then the screen shows "review a.txt"
      And the screen shows "second"
      When I run ":Pi review"
      And I press "gA"
      Then the screen shows "▸ 1/1"
      When I press "ga"
      Then Pi is idle
      And the Lua expression "disk() == 'ONE two 3a 3b four SIX'" is true

  Rule: An edit arrives

    Scenario: :Pi review turns it off and on
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
        """
      And the model replies "At once."
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Reviewed."
      When I run ":Pi review"
      Then the screen shows "review is off: edits apply at once"
      When I run ":Pi ask Edit"
      Then the screen shows "At once."
      When I run ":Pi review maybe"
      Then the editor reports the error "usage: :Pi review [on or off]"
      When I run ":Pi review"
      And I run ":Pi ask Again"
      Then the screen shows "1 hunk to review in a.txt; :Pi review goes there"
      And the Lua expression "disk() == 'ONE two three four five six'" is true
      When I run ":Pi review"
      Then the cursor is on a line with "two"
      When I press "ga"
      Then the screen shows "Reviewed."
      And the Lua expression "disk() == 'ONE TWO three four five six' and #vim.fn.win_findbuf(vim.fn.bufnr('a.txt')) == 0" is true

    Scenario: It takes no focus from someone who types, and the buffer's own keys come back
      Given the model holds its next reply
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "zero\none"}]}
        """
      And the model replies "Understood."
      When I run ":edit a.txt"
      And I run ":nnoremap <buffer> ga A own<Esc>"
      And I run ":Pi ask Edit"
      And the model is holding
      And I press "GA before"
      And the model is released
      Then the screen shows "review a.txt"
      When I press " ga after<Esc>"
      Then the Lua expression "lines() == 'one two three four five six before ga after'" is true
      And the screen shows:
        """
        zero
        ▸ 1/1
        one
        """
      When I press "ga"
      Then the screen shows "Understood."
      When I press "Gga"
      Then the Lua expression "lines() == 'zero one two three four five six before ga after own'" is true

    Scenario: A review outlasts the bridge's deadline
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
        """
      And the model calls "nvim_lua" with:
        """
        {"code": "while true do end"}
        """
      And the model replies "That ran into the deadline."
      And the model replies "Understood."
      When I run ":let g:pivi_bridge_timeout = 2000 | edit a.txt"
      And I run ":Pi ask Edit"
      Then the screen shows "▸ 1/1"
      When I run ":Pi start second"
      And I run ":Pi ask Loop"
      Then the screen shows "That ran into the deadline."
      And the tool "nvim_lua" failed with "ran past its deadline"
      When I run ":Pi review"
      And I press "ga"
      Then the tool "edit" returned "accepted all of it"

    Scenario: New files of one turn come in turn, and a rejected one leaves nothing
      Given the model calls "write" with:
        """
        {"path": "new/b.txt", "content": "alpha\n\nbeta\n"}
        """
      And the model also calls "write" with:
        """
        {"path": "gone/c.txt", "content": "gamma\n"}
        """
      And the model replies "Understood."
      When I run ":Pi ask Write"
      And I go to the prompt
      Then the screen shows "and 1 more"
      And the screen shows "▸ 1/1"
      And the Lua expression "vim.fn.glob('*') == 'a.txt'" is true
      When I run Lua:
        """
        -- Pi runs the two calls side by side, so either may come first.
        vim.keymap.set("n", "Q", function()
          return vim.fn.bufwinid("new/b.txt") > 0 and "ga" or "gx"
        end, { expr = true, remap = true })
        """
      And I press "Q"
      Then the Lua expression "not vim.b.pivi_status[1].line:find('1 more') and #vim.api.nvim_list_wins() == 4" is true
      When I press "Q"
      Then the screen shows "Understood."
      And the tool "write" failed with "Rejected by the user."
      And the file "new/b.txt" is:
        """
        alpha

        beta
        """
      And the file "gone" does not exist
      And the Lua expression "vim.fn.bufexists('gone/c.txt') == 0 and #vim.api.nvim_list_wins() == 3" is true

    Scenario: A write that is taken in part shows what was taken, also after a restart
      Given the model calls "write" with:
        """
        {"path": "a.txt", "content": "ONE\ntwo\nthree\nfour\nfive\nSIX\n"}
        """
      And the model replies "Understood."
      When I run ":edit a.txt"
      And I run ":Pi ask Write"
      Then the screen shows "▸ 1/2"
      When I press "gagx"
      Then Pi is idle
      When I run ":Pi reload"
      Then the screen shows "✓ write a.txt · +1 -1, 1 of 2 hunks taken"
      And the transcript does not contain "SIX"
      And the Lua expression "disk() == 'ONE two three four five six'" is true

    Scenario: The hunks take the place of ghost text that filled the window
      Given the editor is 80 columns by 24 rows
      And the model holds its next reply after "seven"
      And the model calls "write" with:
        """
        {"path": "a.txt", "content": "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\n"}
        """
      And the model replies "Understood."
      When I run ":edit a.txt"
      And I run ":Pi ask Write"
      Then "ONE" is highlighted as "PiviGhost"
      When the model is released
      Then the screen shows:
        """
        one
        ONE
        ▸ 1/2
        two
        """
      When I press "gX"
      Then the screen shows "Understood."
      And the tool "write" failed with "Rejected by the user."

    Scenario: A key brings a hunk into view before it decides on it
      Given the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "six", "newText": "SIX"}]}
        """
      And the model replies "Understood."
      When I run ":edit a.txt | call append(1, range(100)) | write"
      And I run ":Pi ask Edit"
      Then the screen shows "review a.txt"
      When I press "ga"
      Then the screen shows "▸ 1/1  ga accept"
      And the screen shows "press the key again to decide"
      When I press "gx"
      Then the screen shows "Rejected by the user."
      And the tool "edit" failed with "Rejected by the user."

    Scenario: A file keeps its line ends and its missing last newline
      Given the model calls "edit" with:
        """
        {"path": "dos.txt", "edits": [{"oldText": "one", "newText": "1\n1"}, {"oldText": "three", "newText": "3"}]}
        """
      And the model replies "Understood."
      When I run Lua:
        """
        vim.fn.writefile({ "one\r", "two\r", "three" }, "dos.txt", "b")
        """
      And I run ":Pi ask Edit"
      Then the screen shows "▸ 1/2"
      When I run ":Pi review"
      And I press "gagx"
      Then the screen shows "Understood."
      And the Lua expression "vim.fn.readblob('dos.txt') == '1\r\n1\r\ntwo\r\nthree'" is true

    Scenario: A hunk that is wider or taller than its window can still be read
      Given the editor is 80 columns by 24 rows
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "one", "newText": "a line that is so long that it does not fit into a window of eighty columns, not by far, at all\nb\nc\nd\ne\nf\ng\nthe end"}]}
        """
      And the model replies "Understood."
      When I run ":edit a.txt"
      And I run ":Pi ask Edit"
      Then the screen shows "by far, at all"
      And the screen shows "more lines: gm shows all"
      When I press "gmG"
      Then the screen shows "the end"
      When I press "<C-s>"
      Then the tool "edit" returned "accepted all of it"

  Rule: Shell commands and nvim_lua can ask first

    Scenario Outline: <tool> runs only after a yes
      Given the model calls "<tool>" with:
        """
        <arguments>
        """
      And the model calls "<tool>" with:
        """
        <arguments>
        """
      And the model holds its next reply
      And the model calls "<tool>" with:
        """
        <arguments>
        """
      And the model replies "Done."
      When I run ":Pi"
      And Pi is idle
      And I run ":let g:pivi_ask_before = ['<tool>']"
      And I run ":Pi ask Run"
      And I answer the dialog "<question>" with "Refuse, and say why"
      And I answer the dialog "Tell Pi why" with "not now"
      Then the tool "<tool>" failed with "Nothing was run. The user says: not now"
      When I cancel the picker
      Then the tool "<tool>" failed with "Not run: the question was cancelled."
      And the file "ran" does not exist
      When the model is released
      And I choose "Run it" in the picker
      And the screen shows "ran  new"
      And I press "<Esc>ga"
      Then the screen shows "Done."
      And the file "ran" contains "yes"

      Examples:
        | tool     | arguments                                      | question                                    |
        | bash     | {"command": "true\\necho yes > ran"}           | Run this command? true ↵ echo yes > ran     |
        | nvim_lua | {"code": "vim.fn.writefile({'yes'}, 'ran')"}   | Run this Lua in Neovim? vim.fn.writefile({' |

    Scenario: A wrong value asks rather than runs, and an abort ends the question
      Given the model calls "bash" with:
        """
        {"command": "touch ran"}
        """
      When I run ":Pi"
      And Pi is idle
      And I run ":let g:pivi_ask_before = 'shell'"
      And I run ":Pi ask Run"
      Then the picker offers "Run it"
      When I run ":Pi abort"
      And I choose "Run it" in the picker
      Then the screen shows "too late"
      And Pi is idle
      And the file "ran" does not exist
