@tree
Feature: The session's tree
  :Pi tree shows every branch in a buffer and moves between them. :Pi fork edits and resends an earlier prompt.

  Boundary: A fork is a branch of the same session, where Pi's terminal makes a new one. Files stay as they are unless a key says otherwise.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 130 columns by 30 rows

  Rule: In a session with two turns

    Background:
      Given the model replies "Discovery."
      And the model replies "Winston."
      When I run ":Pi ask Which apple is first?"
      And Pi is idle
      And I run ":Pi ask Which is last?"
      And Pi is idle

    Scenario: A fork edits and resends a prompt, the tree shows both branches, and a key moves between them
      Given the model replies "Cox."
      And the model replies "In December."
      When I run ":Pi fork"
      Then the picker offers exactly:
        """
        Which is last?
        Which apple is first?
        """
      When I choose "last" in the picker
      Then the prompt is "Which is last?"
      And the transcript does not contain "Winston"
      And the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'i'" is true
      When I press "<BS><C-w>best?<C-s>"
      Then the transcript contains "Cox."
      And request 3 matches "(?s)Discovery\..*Which is best\?"
      And request 3 does not match "Winston|is last|pivi-move"
      When Pi is idle
      And I run ":Pi tree"
      Then the screen shows:
        """
        Session · 3 turns · 2 branches

        ● Start
        ● Which apple is first?  → Discovery.
        ├─○ Which is last?  → Winston.
        ● Which is best?  ◀ here  → Cox.
        """
      And the cursor is on a line with "Which is best?"
      And "◀ here" is highlighted as "PiviCurrent"
      And the Lua expression "vim.bo.filetype == 'pivi-tree' and not vim.bo.modifiable" is true
      When I press "k<CR>"
      Then the transcript contains "Winston."
      And the transcript does not contain "Cox."
      And the prompt is ""
      When I run ":Pi ask When?"
      Then request 4 matches "(?s)Winston\..*When\?"
      And request 4 does not match "Cox|best"
      And Pi was started 1 time

    Scenario Outline: A move survives <restart>, with no message after it
      Given the model replies "In August."
      When I run ":Pi tree"
      And the cursor is on a line with "Which is last?"
      And I press "k<CR>"
      And Pi is idle
      And <step>
      And I run ":Pi resume"
      And Pi is idle
      Then Pi was started 2 times
      And the transcript contains "Discovery."
      And the transcript does not contain "Winston."
      When I run ":Pi ask When?"
      Then request 3 does not match "Winston"
      When Pi is idle
      And I run ":Pi tree"
      Then the screen shows "○ Which is last?  → Winston."

      Examples:
        | restart             | step                    |
        | a restart of Pi     | I run ":Pi restart"     |
        | a reload            | I run ":Pi reload"      |
        | a restart of Neovim | the editor is restarted |

    Scenario: A fork at the first prompt leaves an empty conversation, and the way back
      When I run ":Pi tree"
      And the cursor is on a line with "◀ here"
      And I go to the line with "Which apple is first?"
      And I press "c"
      Then the prompt is "Which apple is first?"
      And the transcript is:
        """
        """
      When I run ":Pi restart"
      And I run ":Pi tree"
      Then the screen shows "● Start  ◀ here"
      When I press "G<CR>"
      Then the transcript contains "Winston."
      And the prompt is ""

    Scenario: A draft is kept below the prompt that comes back, and through a later move
      When I run ":Pi"
      And I type "half a thought"
      And I run ":Pi fork"
      And I choose "last" in the picker
      Then the prompt is "Which is last?\n\nhalf a thought"
      When I run ":Pi tree"
      And the cursor is on a line with "◀ here"
      And I go to the line with "Which is last?"
      And I press "<CR>"
      Then the transcript contains "Winston."
      And the prompt is "Which is last?\n\nhalf a thought"

    Scenario: Keys that are typed before the page is ready do not reach a file
      When I run ":edit mine.txt"
      And I press "imine<Esc>"
      And I press ":Pi tree<CR>rRSccq"
      And Pi is idle
      Then the Lua expression "vim.fn.getline(1) == 'mine' and vim.fn.tabpagenr('$') == 1 and vim.fn.mode() == 'n'" is true
      And the session file does not contain "pivi-move"

    Scenario: Keys that are typed right after a fork go to the prompt
      When I run ":edit mine.txt"
      And I press "imine<Esc>"
      And I run ":Pi tree"
      And the cursor is on a line with "◀ here"
      And I press "cand why?"
      Then the prompt is "Which is last?\n\nand why?"
      And the Lua expression "vim.fn.getbufline('mine.txt', 1)[1] == 'mine'" is true

    Scenario: A cancelled picker changes nothing
      When I run ":Pi"
      And I type "half a thought"
      And I note Pi's input and session files
      And I run ":Pi fork"
      And I cancel the picker
      Then the screen shows "cancelled; nothing was changed"
      And the session files are unchanged
      And the transcript contains "Winston."
      And the prompt is "half a thought"

    Scenario: Pi's /tree and /fork reach their twins, and the companion's command is not offered
      When I run ":Pi"
      And I type "/fork"
      And I press "<C-s>"
      Then the picker offers "Which is last?"
      When I cancel the picker
      And I run ":Pi /tree"
      Then the screen shows "Session · 2 turns · 1 branch"
      And the model was called 2 times
      And the Lua expression "vim.fn.getcompletion('Pi /tr', 'cmdline')[1] == '/tree' and #vim.fn.getcompletion('Pi /pivi', 'cmdline') == 0" is true

    Scenario: The page explains its keys, shows a turn in full, and closes
      When I run ":Pi tree"
      Then the cursor is on a line with "◀ here"
      And the screen shows "<CR> go  R go with files  c fork  r rewind  gd changes  g? keys  q close"
      When I press "g?"
      Then the screen shows "S      Go there, with the model's summary of the branch that you leave"
      When I press "qK"
      Then the screen shows:
        """
        Prompt
        Which is last?

        Last answer
        Winston.
        """
      When I press "qgg<CR>"
      Then the screen shows "put the cursor on a prompt"
      When I press "q"
      Then the Lua expression "vim.fn.tabpagenr('$') == 1" is true
      And the transcript contains "Winston."

    Scenario: During a run the tree shows, and nothing moves; afterwards a move goes to the turn's end as it is then
      Given the model holds its next reply
      And the model replies "Cox."
      When I run ":Pi ask Which is best?"
      And the model is holding
      And I run ":Pi fork"
      Then the screen shows "no going back during a run"
      When I run ":Pi tree"
      Then the screen shows "● Which is best?  ◀ here"
      When I run ":echo ''"
      And I press "kk<CR>"
      Then the screen shows "no going back during a run"
      When the model is released
      And Pi is idle
      Then the session file does not contain "pivi-move"
      When I press "G<CR>"
      Then the session file contains "pivi-move"
      And Pi is idle
      And the transcript contains "Cox."

    Scenario: A move can bring a summary of the branch that it leaves
      Given the model replies "They spoke of a late apple."
      And the model replies "Yes."
      When I run ":Pi tree"
      And the cursor is on a line with "Which is last?"
      And I press "kS"
      Then the screen shows "Summary of another branch"
      And request 3 matches "Winston"
      When I run ":Pi ask Go on"
      Then request 4 matches "They spoke of a late apple"
      And request 4 does not match "Winston"

    Scenario: An abort ends the summary, and nothing moves
      Given the model holds its next reply
      And the model replies "They spoke of a late apple."
      When I run ":Pi tree"
      And the cursor is on a line with "Which is last?"
      And I press "kS"
      And the model is holding
      Then the screen shows "summarizing"
      When I run ":Pi abort"
      Then the editor reports the error "no summary was made; nothing moved"
      And the transcript contains "Winston."
      And the screen does not show "summarizing"

    Scenario: A tree of a session that has gone moves nothing
      When I run ":Pi tree"
      And the cursor is on a line with "Which is last?"
      And I press "gt"
      And I run ":Pi new"
      And Pi is idle
      And I press "gt<CR>"
      Then the screen shows "that prompt is not in this session any more"

  Rule: In other sessions

    Scenario: With no session, or no prompt, there is a message
      When I run ":Pi tree"
      Then the screen shows "no session is running"
      And Pi was started 0 times
      When I run ":Pi start"
      And I press "<Esc>"
      And I run ":Pi tree"
      Then the screen shows "this session has no prompt yet"
      And the Lua expression "vim.fn.tabpagenr('$') == 1" is true
      When I run ":Pi fork"
      Then the screen shows "there is no earlier prompt"

    Scenario: A branch that Pi made in the middle of a turn can be reached
      Given Pi has the stored session "fixtures/sessions/branched.jsonl"
      When I run ":Pi resume"
      And I run ":Pi tree"
      Then the screen shows "Apples · 3 turns · 2 branches"
      When I go to the line with "Abandoned"
      And I press "<CR>"
      Then the transcript contains "Abandoned ripens first."
      And the transcript does not contain "Winston ripens last."

    Scenario: A forked prompt carries its mention and its image again, even if the image's file has gone
      Given the project is a copy of "fixtures/pictures"
      And a file "note.txt" containing:
        """
        ripe in August
        """
      And the model replies "Red."
      And the model replies "Still red."
      When I run ":Pi ask See @note.txt and @red.png"
      And Pi is idle
      And I run ":call delete('red.png')"
      And I run ":Pi fork"
      And I choose "See @note.txt and @red.png" in the picker
      And the transcript does not contain "Red."
      And I press "<C-s>"
      Then request 2 matches "(?s)ripe in August.*\[image/png\]"
      And request 2 does not match "(?s)ripe in August.*ripe in August"

    Scenario: A turn that ends in an extension's message keeps it, and a label shows
      Given Pi has the extension "fixtures/memo.ts"
      And the model replies "Discovery."
      When I run ":Pi ask Which apple is first?"
      And Pi is idle
      And I run ":Pi /memo"
      And the transcript contains "mind the frost"
      And I run ":Pi fork"
      And I choose "first" in the picker
      And the transcript does not contain "mind the frost"
      And I run ":Pi tree"
      Then the screen shows "○ [early] Which apple is first?"
      When I press "G<CR>"
      Then the transcript contains "mind the frost"

    Scenario: A session that is not stored has a tree too
      Given the model replies "Discovery."
      When I run ":lua vim.g.pivi_arguments = { '--no-session' }"
      And I run ":Pi ask Which apple is first?"
      And Pi is idle
      And I run ":Pi fork"
      And I choose "first" in the picker
      Then the prompt is "Which apple is first?"
      When I run ":Pi tree"
      Then the screen shows "○ Which apple is first?  → Discovery."

    Scenario: Text from the user and the model stays text, on one line
      Given the model replies "%{execute('let g:ran=1')}\n<CR> | vim: set ft=lua :"
      When I run ":Pi start %#Error#"
      And I type "one %s"
      And I press "<CR>two<C-s>"
      And Pi is idle
      And I run ":Pi tree"
      Then the screen shows "● one %s ↵ two  ◀ here  → %{execute('let g:ran=1')} ↵ <CR> | vim: set ft=lua :"
      And the screen shows "%#Error# · 1 turn"
      And the Lua expression "vim.g.ran == nil and vim.bo.filetype == 'pivi-tree'" is true

    Scenario: The tree of a file in an older format waits for Pi, which gives its entries their ids
      Given Pi has the extension "fixtures/extensions/slow-start.ts"
      And Pi has the stored session "fixtures/sessions/format-1.jsonl"
      When I run ":Pi resume"
      And I run ":Pi tree"
      Then the screen shows "Reading the session…"
      Given a file "go-on" containing:
        """
        """
      Then the cursor is on a line with "◀ here"

    Scenario Outline: The page of <command> stops waiting when <cause>
      Given Pi has the extension "fixtures/extensions/slow-start.ts"
      When I run ":Pi"
      And I press "<Esc>"
      And I run "<command>"
      Then the screen shows "Reading the session…"
      When I run "<ending>"
      Then the screen shows "Pi ended before it could read the session."
      When I press "<CR>q"
      Then the Lua expression "vim.fn.tabpagenr('$') == 1" is true
      Given a file "go-on" containing:
        """
        """

      Examples:
        | command     | cause           | ending      |
        | :Pi tree    | Pi is stopped   | :Pi stop    |
        | :Pi changes | Pi is restarted | :Pi restart |

    Scenario: The page stops waiting when Pi cannot start, and leaves the cause in sight
      Given the editor is 160 columns by 40 rows
      And a file "pi.sh" containing:
        """
        read -r _ <gate; exit 3
        """
      When I run ":call system('mkfifo gate') | let g:pivi_command = ['sh', 'pi.sh']"
      And I run ":Pi"
      And I press "<Esc>"
      And I run ":Pi tree"
      Then the screen shows "Reading the session…"
      When I run ":call writefile([''], 'gate', 'S')"
      Then the screen shows "Pi ended before it could read the session."
      And the screen shows "exit code 3"
      And the editor reports the error "exit code 3"

    Scenario: The page does not wait for a Pi that is not installed
      When I run ":let g:pivi_command = 'absent-pi'"
      And I run ":Pi"
      Then the editor reports the error "cannot find absent-pi"
      When I press "<Esc>"
      And I run ":Pi tree"
      Then the screen shows "Pi ended before it could read the session."
      And the editor reports the error "cannot find absent-pi"

    Scenario Outline: The page stops waiting when a Pi that does not answer is ended by <command>
      Given Pi has the stored session "fixtures/sessions/branched.jsonl"
      When I run ":Pi resume"
      And Pi is idle
      And I run ":lua child = require('pivi.session.registry').active().child; vim.uv.kill(child.pid, 'sigstop')"
      And I run ":Pi tree"
      And the Lua expression "next(child.pending) ~= nil" is true
      And I run "<command>"
      And I run ":lua vim.uv.kill(child.pid, 'sigcont')"
      Then the screen shows "Pi ended before it could read the session."

      Examples:
        | command    |
        | :Pi stop   |
        | :Pi reload |

    Scenario: A page that opens during a reload is not left waiting
      Given Pi has the stored session "fixtures/sessions/branched.jsonl"
      When I run ":Pi resume"
      And Pi is idle
      And I run ":lua vim.cmd('Pi reload'); vim.cmd('Pi tree')"
      Then the screen shows "Pi ended before it could read the session."

    Scenario: A reload lets a page finish reading a stored session
      Given Pi has the stored session "fixtures/sessions/branched.jsonl"
      When I run ":lua vim.cmd('Pi resume'); vim.cmd('Pi tree'); vim.cmd('Pi reload')"
      Then the screen shows "Apples · 3 turns · 2 branches"

    Scenario: A tree of 20,000 messages opens at the leaf, and only what is on screen is decorated
      Given Pi has the stored session "fixtures/sessions/orchard.jsonl", grown to 20000 messages
      When I run ":Pi resume"
      And I run ":Pi tree"
      Then the cursor is on a line with "◀ here"
      And "◀ here" is highlighted as "PiviCurrent"
      And the Lua expression "vim.fn.line('.') > 6000 and #vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {}) < 2000" is true
      When I press "4G"
      Then "Which apple ripens first? (round 1)" is highlighted as "PiviStrong"
      When I press "<CR>"
      Then the transcript contains "(round 1)"
      And the transcript does not contain "(round 2)"

  Rule: While Pi is starting from a stored session

    Background:
      Given Pi has the extension "fixtures/extensions/slow-start.ts"
      And Pi has the stored session "fixtures/sessions/branched.jsonl"
      And the model replies "Noted."

    Scenario: The tree shows, and a move and the next prompt wait for Pi in turn
      When I run ":Pi resume"
      And I run ":Pi tree"
      Then the screen shows "Apples · 3 turns · 2 branches"
      And the cursor is on a line with "Winston ripens last."
      When I go to the line with "Abandoned"
      And I press "<CR>"
      And I run ":Pi ask Go on from there"
      Then the screen shows "● starting"
      And the screen shows "move: waits for Pi's start"
      Given a file "go-on" containing:
        """
        """
      Then the transcript contains "Noted."
      And request 1 matches "(?s)Abandoned ripens first.*Go on from there"
      And request 1 does not match "Winston ripens last"
      And the screen does not show "move: waits"

    Scenario Outline: No move by <keys> goes ahead of a prompt that waits
      When I run ":Pi resume"
      And I run ":Pi ask Go on from here"
      And I run ":Pi tree"
      And the screen shows "Apples · 3 turns · 2 branches"
      And I go to the line with "Abandoned"
      And I press "<keys>"
      Then the screen shows "a prompt waits for Pi's start"
      Given a file "go-on" containing:
        """
        """
      Then request 1 matches "(?s)Winston ripens last.*Go on from here"
      And Pi is idle

      Examples:
        | keys                |
        | <CR>                |
        | :Pi rewind undo<CR> |

    Scenario Outline: The move that waits is kept, and <what> is refused
      When I run ":Pi resume"
      And I run ":Pi tree"
      And the screen shows "Apples · 3 turns · 2 branches"
      And I go to the line with "Abandoned"
      And I press "<CR>"
      And I run "<command>"
      And I run ":Pi ask Go on from there"
      Given a file "go-on" containing:
        """
        """
      Then request 1 matches "(?s)Abandoned ripens first.*Go on from there"
      And Pi is idle
      And the Lua expression "vim.fn.execute('messages'):find([[<refusal>]], 1, true) ~= nil" is true

      Examples:
        | what         | command         | refusal                                 |
        | another move | :Pi rewind undo | a move waits for Pi's start             |
        | a compaction | :Pi compact     | no compaction while a move is under way |

    Scenario Outline: <command> drops the move that waits, and says so
      When I run ":Pi resume"
      And I run ":Pi tree"
      And the screen shows "Apples · 3 turns · 2 branches"
      And I go to the line with "Abandoned"
      And I press "<CR>"
      And I run "<command>"
      Then the screen shows "<message>"
      Given a file "go-on" containing:
        """
        """
      When Pi is idle
      Then the screen does not show "move: waits"
      When I run ":Pi ask Go on from here"
      Then request 1 matches "(?s)Winston ripens last.*Go on from here"
      And Pi is idle

      Examples:
        | command     | message                                    |
        | :Pi abort   | the waiting move is dropped; nothing moved |
        | :Pi restart | the waiting move is dropped; nothing moved |
        | :Pi clear   | dropped 1 pending message                  |

    Scenario: A prompt behind a move that fails comes back, and is not sent from the old place
      Given Pi has the extension "fixtures/stay.ts"
      When I run ":Pi resume"
      And I run ":Pi tree"
      And the screen shows "Apples · 3 turns · 2 branches"
      And I go to the line with "Abandoned"
      And I press "<CR>"
      And I run ":Pi ask Go on from there"
      Given a file "go-on" containing:
        """
        """
      When I answer the dialog "Move?" with "stay"
      Then the editor reports the error "an extension kept Pi where it was; nothing moved"
      And the prompt is "Go on from there"
      When I run ":Pi ask Stay here"
      Then request 1 matches "(?s)Winston ripens last.*Stay here"
      And request 1 does not match "Go on from there"
      And Pi is idle
