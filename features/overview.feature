@overview
Feature: Several sessions at a glance
  One page, one notice and the status say which session waits for the user.

  Boundary: A session is in view when the tab page has a window of it, whether or not the editor has the focus.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 24 rows
    And Pi has the extension "fixtures/show-ui.ts"
    And a file "~/.config/nvim/init.lua" containing:
      """
      told, fired = {}, {}
      local notify = vim.notify
      vim.notify = function(message, ...)
        table.insert(told, message)
        notify(message, ...)
      end
      vim.api.nvim_create_autocmd("User", {
        pattern = { "PiviRunEnd", "PiviFailure", "PiviQuestion", "PiviReview" },
        callback = function(event)
          local data = event.data
          local view = data.in_view and "in view" or "hidden"
          table.insert(fired, ("%s %s %s, %s"):format(event.match, data.name, data.outcome or data.text, view))
        end,
      })
      vim.api.nvim_create_autocmd("User", { pattern = "PiviStatus", callback = function(event) last = event.data end })
      """

  Rule: A session out of view gives one notice

    Background:
      Given the model holds its next reply

    Scenario Outline: A run with a follow-up ends, with <options>
      Given the model replies "High."
      And the model replies "Low."
      When I run ":set <options> | Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run ":Pi follow-up And later?"
      And I run ":Pi start land"
      And the model is released
      Then the screen shows "▸ sea waits"
      And Pi is idle
      And the Lua expression "told" equals:
        """
        { "pivi: session 1 (sea) has finished" }
        """
      And the Lua expression "fired" equals:
        """
        { "PiviRunEnd sea finished, hidden" }
        """
      And the Lua expression "last.name == 'land' and last.waiting == 1 and last.sessions[1]" equals:
        """
        { active = false, cost = 0, files = 0, name = "sea", number = 1, state = "idle", task = "sea", waits = "finished" }
        """
      When I run ":Pi sessions"
      And I choose "sea · idle · finished, waits for a look" in the picker
      Then the Lua expression "last.name == 'sea' and last.waiting == nil" is true

      Examples:
        | options                  |
        | cmdheight=1              |
        | cmdheight=0 laststatus=3 |

    Scenario: One with no name is known by its prompt, and its tab page counts as a look
      Given the model replies "High."
      When I run ":Pi ask How is the tide?"
      And the model is holding
      And I run ":tabnew"
      And the model is released
      Then the screen shows "session 1 (How is the tide?) has finished"
      And the Lua expression "last.waiting == 1" is true
      When I run ":Pi reload"
      Then Pi was started 2 times
      And the Lua expression "require('pivi').status().waiting == 1" is true
      When I run ":tabprevious"
      Then the Lua expression "last.waiting == nil" is true

    Scenario: A model that fails in every retry
      Given Pi has the settings:
        """
        {"retry": {"maxRetries": 1, "baseDelayMs": 1}}
        """
      And the model fails with "overloaded"
      And the model fails with "still overloaded"
      When I run ":Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run ":tabnew"
      And the model is released
      And Pi is idle
      Then the Lua expression "told" equals:
        """
        { "pivi: session 1 (sea) failed: still overloaded" }
        """
      And the Lua expression "fired" equals:
        """
        { "PiviFailure sea still overloaded, hidden", "PiviRunEnd sea failed, hidden" }
        """

    Scenario: A retry that succeeds is no failure
      Given Pi has the settings:
        """
        {"retry": {"baseDelayMs": 1}}
        """
      And the model fails with "overloaded"
      And the model replies "High."
      When I run ":Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run ":tabnew"
      And the model is released
      And Pi is idle
      Then the Lua expression "told" equals:
        """
        { "pivi: session 1 (sea) has finished" }
        """

    Scenario: Pi dies
      Given the model replies "High."
      When I run ":Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run ":tabnew"
      And Pi is killed
      Then the editor reports the error "session 1 (sea): Pi ended (signal 9)"
      And Pi is settled
      And the Lua expression "#told == 1 and #fired == 2 and last.sessions[1].waits == 'failed'" is true

    Scenario Outline: None for <what>
      Given the model replies "High."
      When I run ":Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run "<command>"
      And <step>
      Then the Lua expression "fired[1] == 'PiviRunEnd sea <ending>'" is true
      And Pi is settled
      And the Lua expression "#told == 0 and #fired == 1 and last.waiting == nil" is true

      Examples:
        | what               | command              | step                  | ending            |
        | a session in view  | :wincmd t            | the model is released | finished, in view |
        | the user's abort   | :tabnew              | I run ":Pi abort"     | aborted, hidden   |
        | the user's stop    | :tabnew              | I run ":Pi stop"      | aborted, hidden   |
        | the user's restart | :tabnew              | I run ":Pi restart"   | aborted, hidden   |

    Scenario: None for the user's abort of a command that the model runs
      Given the model calls "bash" with:
        """
        {"command": "touch begun; tail -f /dev/null"}
        """
      When I run ":Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is released
      And the file "begun" exists
      And I run ":tabnew | Pi abort"
      Then the tool "bash" failed with "aborted"
      And Pi is idle
      And the Lua expression "#told == 0 and fired[1] == 'PiviRunEnd sea aborted, hidden' and #fired == 1" is true

    Scenario: A question has one too
      Given the model calls "bash" with:
        """
        {"command": "true"}
        """
      When I run ":let g:pivi_ask_before = ['bash'] | Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run ":Pi start land"
      And the model is released
      Then the screen shows "▸ sea waits"
      And Pi is settled
      And the Lua expression "#told == 1 and #fired == 1 and last.sessions[1].waits == 'question'" is true
      And the Lua expression "vim.startswith(told[1], 'pivi: session 1 (sea) waits for :Pi answer')" is true

  Rule: The overview

    Scenario: It follows the sessions, and leads to the question of the one at the cursor
      Given Pi has the extension "fixtures/extensions/priced.ts"
      And the model calls "write" with:
        """
        {"path": "tides.txt", "content": "high\n"}
        """
      And the model also calls "bash" with:
        """
        {"command": "echo 1 > ebb.txt"}
        """
      And the model holds its next reply
      And the model replies "Written."
      When I run ":Pi ask Write the tide table for every harbour of the coast"
      And the model is holding
      And I run ":Pi start land"
      And I press "<Cmd>Pi /ui [\"confirm\", \"Plough?\", \"\"]<CR>x"
      And the screen shows "session 2 (land): Plough?"
      And I run ":Pi start air"
      And I press "<Cmd>Pi /ui [\"confirm\", \"Fly?\", \"\"]<CR>x"
      And the Lua expression "last.waiting == 2" is true
      And I run ":Pi overview"
      Then the screen shows:
        """
        1  ● running      Write the tide table for every…           2 files    $0.25
        .txt
        ▸ 2  ○ idle         land
        waits for an answer: Plough?
        ▸ 3  ○ idle         air                             active               $0.00
        waits for an answer: Fly?
        """
      And the cursor is on a line with "land"
      When the model is released
      Then the screen shows "finished, waits for a look"
      And the screen shows "2 files    $0.50"
      When I press "j<CR>"
      And I answer the dialog "Fly?" with "Yes"
      Then the screen shows "▸ 2 sessions wait"
      And the Lua expression "vim.fn.tabpagenr('$') == 1 and last.name == 'air'" is true
      And the Lua expression "fired[1] == 'PiviQuestion land Plough?, in view'" is true
      When I run ":Pi answer"
      And I cancel the picker

    Scenario: Reviews are named once each, and the overview leads to them
      Given the model holds its next reply
      And the model calls "write" when sent "Sea" with:
        """
        {"path": "sea.txt", "content": "salt\n"}
        """
      And the model calls "write" when sent "Land" with:
        """
        {"path": "land.txt", "content": "soil\n"}
        """
      And the model replies "Salted." when sent "Sea"
      And the model replies "Tilled." when sent "Land"
      When I run ":let g:pivi_review = v:true | Pi start sea"
      And I run ":Pi ask Sea"
      And the model is holding
      And I run ":Pi start land"
      And I run ":Pi ask Land"
      And the screen shows "▸ review land.txt"
      And I run ":Pi overview"
      And the model is released
      Then the screen shows "waits for a review: sea.txt"
      And the screen shows "waits for a review: land.txt"
      When I press "G<CR>"
      And the screen shows "ga accept"
      And I press "ga"
      Then the file "land.txt" contains "soil"
      And the screen shows "salt"
      And the transcript contains "Tilled."
      And the Lua expression "vim.list_slice(told, 2)" equals:
        """
        { "pivi: session 1 (sea): 1 hunk to review in sea.txt, after land.txt" }
        """
      And the Lua expression "fired[2] == 'PiviReview sea sea.txt, hidden'" is true
      When I run ":Pi overview"
      And I press "<CR>ga"
      Then the transcript contains "Salted."

    Scenario: Its keys abort, stop and start a session
      Given the model holds its next reply
      And the model replies "High."
      When I run ":Pi start sea"
      And I run ":Pi ask Tide?"
      And the model is holding
      And I run ":Pi start land"
      And I run ":Pi overview"
      And I press "gg<C-c>"
      Then the screen shows "1  ○ idle"
      When I press "D"
      Then Pi has 1 running process
      And the screen does not show "sea"
      And the Lua expression "#told == 0" is true
      When I press "g?"
      Then the screen shows "Stop the session"
      When I press "qo"
      Then Pi has 2 running processes
      And the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.tabpagenr('$') == 1" is true
      When I run ":Pi overview"
      And I press "ggi"
      Then the Lua expression "vim.bo.filetype == 'pivi-prompt' and last.name == 'land'" is true

    Scenario: It counts a restored session's files, and a reload closes it
      Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
      When I run ":Pi resume"
      And I run ":Pi overview"
      Then the screen shows "1 file"
      And the screen shows "     tides.lua"
      When I run ":Pi reload"
      Then Pi was started 2 times
      And the Lua expression "vim.fn.tabpagenr('$') == 1" is true

    Scenario: With no session, on a tiny screen and under 'winfixbuf'
      Given the editor is 20 columns by 6 rows
      When I run ":set winfixbuf laststatus=3 | Pi overview"
      Then the screen shows "No session is"
      When I press "<CR>D<C-c>q"
      Then the Lua expression "#vim.api.nvim_list_wins() == 1" is true
      And Pi was started 0 times

    Scenario: On a tiny screen it still leads to a session
      Given the editor is 20 columns by 6 rows
      When I run ":Pi start sea"
      And I run ":Pi overview"
      And the screen shows "1  ○ idle"
      And I press "<CR>"
      Then the screen shows "idle · sea"
      And the Lua expression "vim.bo.filetype == 'pivi'" is true
