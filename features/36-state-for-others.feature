@goal-36
Feature: State for others
  A status line can ask for the state as often as it likes, and is told when it changes.

  Boundary: Tokens and context are the faux provider's estimates, and the cost comes from an extension.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Before any session the state is idle, and asking starts nothing
    Then the Lua expression "require('pivi').status()" equals:
      """
      { cost = 0, queue = 0, running = false, state = "idle", tokens = 0 }
      """
    And Pi was started 0 times
    And the Lua expression "#vim.api.nvim_list_bufs() == 1" is true

  Scenario: The state follows a run, and each change is announced once
    Given Pi has the extension "fixtures/extensions/priced.ts"
    And the model holds its next reply
    And the model replies "First."
    And the model replies "Second."
    And I run Lua:
      """
      seen, repeats = {}, 0
      vim.api.nvim_create_autocmd("User", { pattern = "PiviStatus", callback = function(event)
        assert(vim.deep_equal(event.data, require("pivi").status()))
        repeats = repeats + (vim.deep_equal(event.data, seen[#seen]) and 1 or 0)
        table.insert(seen, event.data)
      end })
      """
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":Pi follow-up More"
    Then the Lua expression "seen[#seen].running and seen[#seen].state == 'running' and seen[#seen].queue == 1" is true
    And the Lua expression "seen[#seen].model == 'scripted/one' and seen[#seen].thinking == 'medium'" is true
    When the model is released
    And Pi is idle
    Then the Lua expression "seen[1].state == 'starting' and seen[#seen].state == 'idle'" is true
    And the Lua expression "not seen[#seen].running and seen[#seen].queue == 0 and seen[#seen].cost == 0.5" is true
    And the Lua expression "seen[#seen].tokens > 100 and seen[#seen].context > 0 and repeats == 0" is true
    And the screen shows "$0.50"
    When I run ":Pi thinking high"
    Then the Lua expression "seen[#seen].thinking == 'high'" is true
    When I run ":Pi stop"
    Then the Lua expression "seen[#seen].state == 'stopped'" is true

  Scenario: The state comes from a cache, so it is there while Pi is frozen
    When I run ":Pi"
    And Pi is idle
    And I run Lua:
      """
      local pi = vim.api.nvim_get_proc_children(vim.uv.os_getpid())[1]
      vim.uv.kill(pi, "sigstop")
      frozen = require("pivi").status()
      frozen.state = "scribbled on"
      vim.uv.kill(pi, "sigcont")
      """
    Then the Lua expression "frozen.model == 'scripted/one' and require('pivi').status().state == 'idle'" is true

  Scenario: A name stays text in the status line
    When I run ":Pi start %{execute('let g:ran=1')}%#Error#"
    Then the screen shows "%{execute('let g:ran=1')}%#Error#"
    And the Lua expression "vim.g.ran == nil" is true
