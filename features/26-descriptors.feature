@goal-26
Feature: Descriptors
  A descriptor is plain data that names a session, for a session manager to keep.

  Boundary: No session manager is run. The descriptor is restored in the editor that made it.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And I run Lua:
      """
      store = vim.env.PIVI_E2E_SESSIONS
      saved = { format = 1, id = "harbour-session", file = store .. "/harbour.jsonl", folder = vim.fn.getcwd(), name = "Harbour hours" }
      """

  @default-options
  Scenario: It survives JSON, and restoring it twice gives one child
    When I run ":Pi resume harbour"
    And Pi is idle
    And I run ":lua text = vim.json.encode(require('pivi').descriptor())"
    Then the Lua expression "vim.deep_equal(vim.json.decode(text), saved)" is true
    When I run ":Pi stop"
    And I run ":1wincmd w | only | cd ~"
    And I run ":lua for _ = 1, 2 do assert(require('pivi').restore(vim.json.decode(text))) end"
    Then the screen shows "Fair winds."
    And Pi is idle
    When I run ":lua require('pivi').restore(saved)"
    Then Pi was started 2 times
    And Pi has 1 running process
    And the Lua expression "vim.deep_equal(require('pivi').descriptor(), saved)" is true

  Scenario: Its file counts before another with the same id
    When I run Lua:
      """
      saved.file = vim.fn.getcwd() .. "/copy.jsonl"
      local content = vim.fn.readblob(store .. "/harbour.jsonl"):gsub("Fair winds", "From the copy")
      vim.fn.writefile(vim.split(content, "\n"), saved.file, "b")
      require("pivi").restore(saved)
      """
    Then the screen shows "From the copy."
    And Pi is idle
    And the Lua expression "require('pivi').descriptor().file == saved.file" is true
    When I run ":Pi stop"
    Then Pi has 0 running processes

  Scenario Outline: The id is looked up when the file <what>
    When I run ":lua saved.file = store .. '/<file>'; require('pivi').restore(saved)"
    Then the screen shows "Fair winds."
    And Pi is idle
    And the Lua expression "require('pivi').descriptor().file == store .. '/harbour.jsonl'" is true
    When I run ":Pi stop"
    Then Pi has 0 running processes

    Examples:
      | what                  | file          |
      | holds another session | orchard.jsonl |
      | is gone               | gone.jsonl    |

  @default-options
  Scenario: Editor sessions get no hook
    When I run ":Pi resume harbour"
    And Pi is idle
    Then the Lua expression "#vim.api.nvim_get_autocmds({ event = { 'SessionLoadPost', 'SessionWritePost' } }) == 0" is true
    When I run ":mksession"
    And I run ":Pi stop"
    And I run ":%bwipeout!"
    And I run ":source Session.vim"
    Then the Lua expression "vim.fn.readblob('Session.vim'):find('harbour') == nil" is true
    And Pi was started 1 time
    And Pi has 0 running processes
    When I run ":lua require('pivi').restore(saved)"
    Then the screen shows "Fair winds."
