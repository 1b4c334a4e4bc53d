@goal-23
Feature: Restored history
  The active branch of a stored session is drawn from its file, newest first, before Pi has started.

  Boundary: The deadline is that of one wait, 10 s by default. Speed itself is a matter for benchmarks.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Every entry is there, to be searched, unfolded and jumped to
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    When I run ":Pi resume"
    Then Pi is idle
    And the transcript is:
      """
      When does the harbour open?

      Thinking
      The hours must be in the tide table.
      read tides.lua · 3 lines
      local opens = 6
      local closes = 18
      return { opens = opens, closes = closes }

      It opens at **six**:

      ```lua
      local opens = 6
      ```

      Keep it open until nine.

      edit tides.lua · +1 -1
       1 local opens = 6
      -2 local closes = 18
      +2 local closes = 21
       3 return { opens = opens, closes = closes }
      bash touch checked.txt && seq 701 703 · 3 lines
      701
      702
      703
      bash printf 'no %s' ferry; exit 3 · exited with code 3
      no ferry

      It now closes at nine.

      Thank you, that is all that the harbour master asked for today.

      Fair winds.

      Compacted from 975 tokens
      The closing hour was moved.

      <modified-files>
      tides.lua
      </modified-files>
      """
    When I go to the transcript
    And I press "gg2]t"
    Then the cursor is on a line with "edit tides.lua"
    When I press "zt"
    Then the screen shows "closes = 21"
    And the screen does not show "1 local opens = 6"
    When I press "zozt"
    Then the screen shows "1 local opens = 6"
    When I press "zc"
    Then the screen does not show "1 local opens = 6"
    When I press "/^702<CR>"
    Then the cursor is on a line with "702"

  Scenario Outline: <what> shows the active branch and nothing else
    Given Pi has the stored session "fixtures/sessions/<file>.jsonl"
    And the model replies "Pears come later."
    When I run ":Pi resume"
    And I run ":Pi ask And pears?"
    Then Pi is idle
    And the transcript is:
      """
      Which apple ripens first?

      read apples.txt · 2 lines
      Discovery: August
      Winston: December

      Discovery ripens first.

      And which one last?

      Winston ripens last.

      And pears?

      Pears come later.
      """
    And request 1 matches "(?s)August.*Winston ripens last"
    And the model was not sent "Abandoned"

    Examples:
      | what                            | file         |
      | A tree whose leaf is a name     | branched     |
      | An old file with no ids         | format-1     |
      | A file with a cut-off last line | cut-off      |
      | A file with CRLF                | crlf         |
      | A file with blank lines         | blank-lines  |
      | An entry of an unknown type     | unknown-type |

  Scenario: A line of 5 MB shows
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And I run Lua:
      """
      local path = vim.env.PIVI_E2E_SESSIONS .. "/orchard.jsonl"
      local content = vim.fn.readblob(path):gsub("August", ("ripe "):rep(2 ^ 20) .. "at last")
      vim.fn.writefile(vim.split(content, "\n"), path, "b")
      """
    When I run ":Pi prior"
    And I choose "Which apple" in the picker
    Then Pi is idle
    And the screen shows "Winston ripens last."
    And the transcript contains "ripe at last"

  Scenario: No leaf means no history
    Given Pi has the stored session "fixtures/sessions/header-only.jsonl"
    When I run ":Pi resume"
    Then Pi is idle
    And the transcript is:
      """
      """
    And the Lua expression "require('pivi').descriptor().id == 'orchard-session'" is true

  Scenario Outline: A tree with <what> is refused
    Given Pi has the stored session "fixtures/sessions/<file>.jsonl"
    When I run ":Pi resume"
    Then the editor reports the error "broken session: <message>"
    And Pi was started 0 times
    And the transcript is:
      """
      """
    And the screen does not show "e0000009"
    And the stored session "fixtures/sessions/<file>.jsonl" is unchanged

    Examples:
      | what             | file           | message                                                      |
      | a missing parent | missing-parent | the parent \"deadbeef\" of the entry \"e0000007\" is missing |
      | a repeated id    | repeated-id    | the id \"e0000007\" is used twice                            |
      | an invalid id    | invalid-id     | the entry before \"e0000002\" has the invalid id \"42\"      |
      | a cycle          | cycle          | the entry \"e0000007\" is its own ancestor                   |

  Scenario: A leaf of Pi's that the file lacks is refused, and Pi is ended
    Given Pi has the extension "fixtures/extensions/travel.ts"
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    When I run ":Pi resume"
    And Pi is idle
    And I run Lua:
      """
      local path = vim.env.PIVI_E2E_SESSIONS .. "/orchard.jsonl"
      vim.fn.writefile(vim.fn.readfile(path, "", 5), path)
      """
    And I run ":Pi /leaf e0000007"
    Then the editor reports the error "the leaf \"e0000007\" is missing"
    And Pi has 0 running processes
    And the transcript does not contain "apple"

  Scenario: Pi's leaf wins when an extension moves in the tree or switches session
    Given Pi has the extension "fixtures/extensions/travel.ts"
    And Pi has the stored session "fixtures/sessions/branched.jsonl"
    And Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And the model replies "Pears come later."
    When I run ":Pi resume orchard"
    And I run ":Pi /leaf b0000002"
    And I run ":Pi ask And pears?"
    Then the transcript is:
      """
      Which apple ripens first?

      read apples.txt · 2 lines
      Discovery: Abandoned
      Winston: December

      Abandoned ripens first.

      And pears?

      Pears come later.
      """
    When Pi is idle
    And I run ":Pi /switch harbour.jsonl"
    Then the screen shows "idle · Harbour hours"
    And the transcript contains "Fair winds."
    And the transcript does not contain "apple"
    And the Lua expression "require('pivi').descriptor().id == 'harbour-session'" is true

  Scenario Outline: What an extension says of its move stays in the history that it moved to, until :Pi <command>
    Given Pi has the extension "fixtures/extensions/travel.ts"
    And Pi has the stored session "fixtures/sessions/branched.jsonl"
    When I run ":Pi resume"
    And I run ":Pi /tour b0000002"
    And Pi is idle
    Then the transcript contains "Abandoned ripens first."
    And the transcript contains "This is b0000002."
    When I run ":Pi <command>"
    Then the transcript does not contain "Abandoned ripens first."
    And the transcript does not contain "This is b0000002."

    Examples:
      | command        |
      | /leaf e0000007 |
      | new            |

  Scenario: 2,000 messages are restored and restarted in slices
    Given Pi has the extension "fixtures/extensions/travel.ts"
    And Pi has the stored session "fixtures/sessions/harbour.jsonl", grown to 2000 messages
    And I run Lua:
      """
      heights = {}
      watch = vim.fn.timer_start(1, function()
        local buf = vim.fn.bufnr("pivi://*/transcript")
        heights[buf > 0 and vim.api.nvim_buf_line_count(buf) or 1] = true
      end, { ["repeat"] = -1 })
      function seen_part_way()
        local whole = vim.api.nvim_buf_line_count(vim.fn.bufnr("pivi://*/transcript"))
        return vim.iter(pairs(heights)):any(function(height) return height > 1 and height < whole end)
      end
      function count(line)
        return #vim.fn.matchbufline(vim.fn.bufnr("pivi://*/transcript"), line, 1, "$")
      end
      """
    When I run ":Pi resume"
    Then Pi is idle
    And the screen shows "today. (round 154)"
    And the Lua expression "count('^When does the harbour open') == 154 and count('^edit tides.lua · +1 -1') == 154" is true
    And the Lua expression "seen_part_way()" is true
    When I run ":lua heights = {}"
    And I run ":Pi restart"
    Then Pi was started 2 times
    And the screen shows "○ idle"
    And the Lua expression "count('^When does the harbour open') == 154 and seen_part_way()" is true
    And I run ":lua vim.fn.timer_stop(watch)"

  Scenario: The history shows while an extension holds Pi's start, and a new session must wait
    Given Pi has the extension "fixtures/extensions/slow-start.ts"
    And Pi has the stored session "fixtures/sessions/harbour.jsonl", grown to 2000 messages
    When I run ":Pi resume"
    Then the screen shows "today. (round 154)"
    And the transcript contains "open? (round 1)"
    And the screen shows "● starting"
    When I run ":Pi new"
    Then the screen shows "the history is still being restored"
    Given a file "go-on" containing:
      """
      """
    Then Pi is idle
    And the screen shows "today. (round 154)"

  Scenario: Stopping drops what is left
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl", grown to 20000 messages
    When I run Lua:
      """
      vim.cmd("Pi resume")
      local buf = vim.fn.bufnr("pivi://*/transcript")
      vim.api.nvim_buf_attach(buf, false, {
        on_lines = function()
          if vim.api.nvim_buf_line_count(buf) > 1 then
            vim.schedule(function()
              vim.cmd("Pi stop")
              function grew() return vim.api.nvim_buf_line_count(buf) > height end
              height = vim.api.nvim_buf_line_count(buf)
            end)
            return true
          end
        end,
      })
      """
    Then the screen shows "■ stopped"
    And the transcript contains "(round 1539)"
    And the transcript does not contain "(round 1)"
    And the Lua expression "not grew()" is true
    And Pi was started 0 times
