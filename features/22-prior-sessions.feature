@goal-22
Feature: Prior sessions
  A picker lists this folder's stored sessions, wherever Pi keeps them.

  Boundary: A session's age is that of its file.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Newest first, by name or first prompt, and a bad file does no harm
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And Pi has the stored session "fixtures/sessions/cut-off.jsonl"
    And I run Lua:
      """
      local store = vim.env.PIVI_E2E_SESSIONS
      for name, age in pairs({ harbour = 3 * 86400, ["cut-off"] = 2 * 3600 }) do
        assert(vim.uv.fs_utime(("%s/%s.jsonl"):format(store, name), 0, os.time() - age - 60))
      end
      vim.fn.writefile({ "{ no session" }, store .. "/bad.jsonl")
      vim.fn.writefile({}, store .. "/empty.jsonl")
      -- A folder that is named holds the sessions of every project.
      vim.env.PI_CODING_AGENT_SESSION_DIR = store
      local header = { type = "session", version = 3, id = "elsewhere", cwd = vim.env.HOME }
      vim.fn.writefile({ vim.json.encode(header) }, store .. "/elsewhere.jsonl")
      """
    When I run ":Pi prior"
    Then the picker offers exactly:
      """
      Which apple ripens first? · 2 hours ago
      Harbour hours · 3 days ago
      """
    When I cancel the picker
    Then Pi was started 0 times
    And the Lua expression "#vim.api.nvim_list_wins() == 1" is true
    When I run ":Pi prior"
    And I choose "Harbour hours" in the picker
    Then the screen shows "Fair winds."
    And Pi has 1 running process
    When I run ":Pi name Tide tables"
    And the screen shows "idle · Tide tables"
    And I run ":Pi prior"
    Then the picker offers "Tide tables · just now"
    And I cancel the picker

  Scenario Outline: A session that Pi stored <where>
    Given Pi has the settings:
      """
      <settings>
      """
    And a file ".pi/settings.json" containing:
      """
      <project>
      """
    And the model replies "Noted."
    When I run ":let $PI_CODING_AGENT_SESSION_DIR = '<variable>' | let g:pivi_arguments = ['--approve', <arguments>]"
    And I run ":Pi prior"
    Then the screen shows "this folder has no stored session"
    When I run ":Pi ask Remember the milk"
    And Pi is idle
    Then the Lua expression "require('pivi').descriptor().file:find('<folder>', 1, true) ~= nil" is true
    When I run ":Pi stop"
    And I run ":Pi prior"
    Then the picker offers exactly:
      """
      Remember the milk · just now
      """
    When I choose "milk" in the picker
    Then Pi was started 2 times
    And the transcript contains "Noted."

    Examples:
      | where                  | settings                | project                | variable | arguments               | folder         |
      | in its default store   | {}                      | {}                     |          |                         | /sessions/--   |
      | by the global setting  | {"sessionDir": "~/set"} | {}                     |          |                         | /home/set/     |
      | by the project setting | {"sessionDir": "~/set"} | {"sessionDir": "ours"} |          |                         | /project/ours/ |
      | by the variable        | {"sessionDir": "~/set"} | {}                     | ~/var    |                         | /home/var/     |
      | by --session-dir       | {"sessionDir": "~/set"} | {}                     | ~/var    | '--session-dir', 'flag' | /project/flag/ |

  Scenario: Words find their sessions, and a preview follows the cursor
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And I run ":lua vim.uv.fs_utime(vim.env.PIVI_E2E_SESSIONS .. '/harbour.jsonl', 0, 1000)"
    And I note Pi's input and session files
    When I run ":Pi prior *"
    Then the screen shows "2 stored sessions"
    And the screen shows "Winston ripens last."
    When I press "j"
    Then the screen shows "It opens at"
    And the screen does not show "Winston"
    When I press "s"
    And I answer the dialog "Search" with "NINE harbour"
    Then the screen shows "Found in 1 of 2 stored sessions: NINE harbour"
    And the screen shows "❯ Keep it open until nine."
    And "nine" is highlighted as "PiviMatch"
    And the screen does not show "It opens at"
    And the session files are unchanged
    And Pi was started 0 times
    When I press "<CR>"
    Then the transcript contains "Fair winds."
    And the Lua expression "vim.fn.tabpagenr('$') == 1" is true

  Scenario Outline: The search's page closes whole by <keys>, at <columns> by <rows>
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And the editor is <columns> columns by <rows> rows
    When I run ":set winfixbuf laststatus=3 | Pi prior timestamp"
    Then the screen shows "Found in 0 of 1"
    When I press "<CR><keys>"
    Then the Lua expression "#vim.api.nvim_list_wins() == 1" is true

    Examples:
      | columns | rows | keys      |
      | 20      | 6    | q         |
      | 80      | 24   | <C-w>wq   |
      | 160     | 40   | :quit<CR> |
