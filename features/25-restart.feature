@goal-25
Feature: Restart
  A restart or a reload replaces the child, and the session goes on as it was.

  Boundary: An extension's move in the tree that no entry follows is lost, as it is in Pi. tree.feature has pivi's own moves, which last.

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: <command> keeps everything but the child
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And the model replies "Still here."
    When I run ":Pi start other"
    And I type "the other draft"
    And I run ":Pi resume"
    And I run ":Pi model two"
    And the screen shows "idle · Harbour hours · scripted/two"
    And I run ":Pi prompt"
    And I type "half a thought"
    And I go to the transcript
    And I go to the line with "edit tides.lua"
    And I press "zojjj$"
    And the cursor is on a line with "+2 local closes = 21"
    And I run Lua:
      """
      function view()
        return { vim.fn.bufnr(), vim.fn.getline(1, "$"), vim.api.nvim_win_get_cursor(0), vim.fn.foldclosed(".") }
      end
      before, module = view(), require("pivi")
      """
    And I run "<command>"
    Then Pi was started <starts> times
    And Pi has 2 running processes
    And the screen shows "idle · Harbour hours · scripted/two"
    And the Lua expression "vim.deep_equal(view(), before)" is true
    And the Lua expression "require('pivi').descriptor().id == 'harbour-session'" is true
    And the Lua expression "(require('pivi') ~= module) == <reloaded>" is true
    And the prompt is "half a thought"
    When I go to the prompt
    And I press "<CR>"
    Then the transcript contains "Still here."
    And request 1 matches "(?s)Fair winds.*half a thought"
    When I run ":Pi sessions other"
    Then the prompt is "the other draft"

    Examples:
      | command     | starts | reloaded |
      | :Pi restart | 3      | false    |
      | :Pi reload  | 4      | true     |

  Scenario Outline: <command> keeps an empty session, even twice in a row
    Given the model replies "Hello."
    When I run ":Pi start fresh"
    And I run ":Pi model two"
    And the screen shows "idle · fresh · scripted/two"
    And I run ":Pi thinking high"
    And the screen shows "scripted/two · high"
    And I run ":lua id = require('pivi').descriptor().id"
    And I run "<command>"
    And Pi was started 2 times
    And I run "<command>"
    And I run "<command>"
    And I run ":Pi ask Hi"
    Then the transcript contains "Hello."
    And Pi has 1 running process
    And the screen shows "idle · fresh · scripted/two · high"
    And the Lua expression "require('pivi').descriptor().id == id" is true

    Examples:
      | command     |
      | :Pi restart |
      | :Pi reload  |

  Scenario: A file of any name, in a folder that only --session-dir gives
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And the model replies "Pears come later."
    And I run Lua:
      """
      vim.fn.mkdir("my talks")
      assert(vim.uv.fs_rename(vim.env.PIVI_E2E_SESSIONS .. "/orchard.jsonl", "my talks/[apples] #1.log"))
      vim.g.pivi_arguments = { "--session-dir", "my talks" }
      """
    When I run ":Pi resume [apples] #1.log"
    And Pi is idle
    And I run ":Pi restart"
    And Pi was started 2 times
    And I run ":Pi reload"
    And I run ":Pi ask And pears?"
    Then Pi was started 3 times
    And the transcript contains "Winston ripens last.\n\nAnd pears?\n\nPears come later."
    And the file "my talks/[apples] #1.log" contains "Pears come later."
    And the Lua expression "require('pivi').descriptor().id == 'orchard-session'" is true

  Scenario: The old child's exit does not stop the new one, and the queue goes back to the prompt
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    When I run ":Pi ask One"
    And the screen shows "The start"
    And I run ":Pi follow-up Two"
    And the screen shows "1 queued"
    And I run Lua:
      """
      states = {}
      vim.api.nvim_create_autocmd("User", {
        pattern = "PiviStatus",
        callback = function() states[require("pivi").status().state] = true end,
      })
      """
    And I run ":Pi restart"
    Then Pi was started 2 times
    And Pi has 1 running process
    And the Lua expression "states" equals:
      """
      { idle = true, starting = true }
      """
    And the prompt is "Two"

  Scenario: Pi is killed in mid-answer, and a restart goes on from what it stored
    Given the model replies "First."
    And the model holds its next reply after "The start"
    And the model replies "The start and the end."
    And the model replies "Third."
    When I run ":Pi ask One"
    And Pi is idle
    And I run ":Pi ask Two"
    And the screen shows "The start"
    And Pi is killed
    Then the editor reports the error "Pi ended (signal 9); :Pi restart goes on"
    And the screen shows "✗ exited"
    When I run ":Pi restart"
    And I run ":Pi ask Three"
    Then the transcript is:
      """
      One

      First.

      Two

      Three

      Third.
      """
    And request 3 matches "(?s)One.*First.*Two.*Three"

  Scenario: A restart that would lose the conversation is refused
    Given the model replies "Off the record."
    When I run ":let g:pivi_arguments = ['--no-session']"
    And I run ":Pi ask One"
    And Pi is idle
    And I run ":Pi restart"
    Then the editor reports the error "cannot restart: the session is not stored"
    When I run ":Pi reload"
    Then the editor reports the error "cannot reload: the session is not stored"
    And Pi was started 1 time
    And Pi has 1 running process
    And the transcript contains "Off the record."

  Scenario: Lua that does not compile is not reloaded
    Given a file "mine/lua/pivi/draft.lua" containing:
      """
      local = 1
      """
    When I run ":Pi"
    And Pi is idle
    And I run ":set runtimepath+=mine | Pi reload"
    Then the editor reports the error "draft.lua:1"
    And Pi was started 1 time
    And Pi has 1 running process

  Scenario: Messages that wait for a reload come back in their order when Pi cannot start
    When I run ":Pi"
    And Pi is idle
    And I run ":lua vim.cmd('Pi reload'); vim.cmd('Pi ask one'); vim.cmd('Pi ask two'); vim.g.pivi_command = 'absent-pi'"
    Then the editor reports the error "cannot find absent-pi"
    And the Lua expression "vim.fn.join(vim.fn.getbufline('pivi://1/prompt', 1, '$'), '|') == 'one||two'" is true
