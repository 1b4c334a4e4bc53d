@goal-5
Feature: Diffs
  An edit shows its changed lines, unfolds to the diff that Pi reported, and opens as before and after.

  Boundary: Before and after are rebuilt from that diff and the file. Once the changed lines have changed again, only the diff's own lines show.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 100 columns by 40 rows
    And I run Lua:
      """
      local lines = {}
      for number = 1, 40 do
        lines[number] = ('local v%d = "old %d"'):format(number, number)
      end
      vim.fn.writefile(lines, "values.lua")
      """
    And the model calls "edit" with:
      """
      {"path": "values.lua", "edits": [{"oldText": "\"old 20\"", "newText": "\"new 20\"\nlocal extra"}, {"oldText": "old 35", "newText": "new 35"}]}
      """
    And the model replies "Edited."
    When I run ":Pi ask Edit"
    Then the screen shows "Edited."
    And Pi is idle

  Scenario: An edit shows its changed lines and counts the others, also when it is restored
    Then the screen shows:
      """
      ✓ edit values.lua · +3 -2
      │ -20 local v20 = "old 20"
      │ +20 local v20 = "new 20"
      │ +21 local extra
      │ ⋯
      │ -35 local v35 = "old 35"
      │ +36 local v35 = "new 35"
      │ ⋯ 19 more lines
      """
    And "+21 local extra" is highlighted as "PiviAdded"
    And the screen does not show "old 19"
    When the editor is restarted
    And I run ":Pi resume"
    Then the screen shows:
      """
      │ +36 local v35 = "new 35"
      │ ⋯ 19 more lines
      """
    When I go to the transcript
    And I go to the line with "new 35"
    And I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:t') == 'values.lua' and vim.fn.line('.') == 36" is true

  Scenario Outline: <open> opens all of an edit from <where>, shows no line twice, and <close> brings its preview back
    When I go to the transcript
    And I go to the line with "<line>"
    And I press "<open>"
    Then the Lua expression "vim.fn.max(vim.fn.map(vim.fn.range(1, vim.fn.line('$')), 'foldclosed(v:val)')) == -1" is true
    And the Lua expression "#vim.fn.matchbufline('%', 'local extra', 1, '$') == 1" is true
    When I press "<close>"
    Then the screen shows "│ ⋯ 19 more lines"
    And the screen shows "│ +21 local extra"

    Examples:
      | where        | line            | open | close |
      | its own line | edit values.lua | za   | za    |
      | a shown line | local extra     | zo   | zc    |
      | a gap        | old 22          | zA   | zC    |
      | anywhere     | Edited.         | zR   | zM    |

  Scenario: A search opens only the fold that has the match
    When I go to the transcript
    And I press "gg/old 22<CR>"
    Then the screen shows "old 23"
    And the screen shows "│ ⋯ 10 more lines"
    And the screen does not show "old 19"

  Scenario: An edit unfolds to Pi's diff
    When I go to the transcript
    And I go to the line with "edit values.lua"
    And I press "zozt"
    Then the screen shows:
      """
       19 local v19 = "old 19"
      -20 local v20 = "old 20"
      +20 local v20 = "new 20"
      +21 local extra
      """
    And "-20 local v20" is highlighted as "PiviRemoved"
    And "+21 local extra" is highlighted as "PiviAdded"
    And "new 20" is highlighted as "@string.lua"
    When I run Lua:
      """
      for line in io.lines(require("pivi").descriptor().file) do
        _G.reported = vim.tbl_get(vim.json.decode(line), "message", "details", "diff") or _G.reported
      end
      """
    Then the Lua expression "table.concat(vim.fn.getline(4, vim.fn.line('$') - 2), '\\n') == reported" is true

  Scenario Outline: Before and after open in a tab page at the first change, and <closing> leaves no option changed
    Given I run Lua:
      """
      function _G.options()
        local values = {}
        for name, info in pairs(vim.api.nvim_get_all_options_info()) do
          values[name] = vim.api.nvim_get_option_value(name, { scope = "global" })
          for _, win in ipairs(info.scope == "win" and vim.api.nvim_list_wins() or {}) do
            values[name .. win] = vim.wo[win][name]
          end
        end
        -- Neovim itself overwrites this global value, which nothing inherits, at each FileType event.
        values.syntax = vim.bo.syntax
        return values
      end
      vim.wo.number = true
      _G.before = options()
      """
    When I run ":Pi diff"
    Then the Lua expression "vim.fn.tabpagenr() == 2 and vim.fn.winnr('$') == 2" is true
    And the cursor is on a line with "new 20"
    And "v20" is highlighted as "DiffChange"
    And "local extra" is highlighted as "DiffAdd"
    And the Lua expression "vim.deep_equal(vim.fn.getline(1, '$'), vim.fn.readfile('values.lua'))" is true
    And the Lua expression "vim.fn.getbufline(vim.fn.winbufnr(1), 20, 21)" equals:
      """
      { 'local v20 = "old 20"', 'local v21 = "old 21"' }
      """
    And the Lua expression "#vim.fn.getbufline(vim.fn.winbufnr(1), 1, '$') == 40" is true
    When I press "<keys>"
    Then the Lua expression "vim.fn.tabpagenr('$') == 1" is true
    And the Lua expression "vim.iter(options()):filter(function(name, value) return before[name] ~= value end):totable()" equals:
      """
      {}
      """

    Examples:
      | closing   | keys          |
      | q         | q             |
      | :tabclose | :tabclose<CR> |
      | :close    | <C-w>c        |

  Scenario: A file with CRLF line ends is compared whole
    When I run ":call writefile(map(readfile('values.lua'), {_, line -> line .. nr2char(13)}), 'values.lua')"
    And I run ":Pi diff"
    Then the cursor is on a line with "new 20"
    And the Lua expression "vim.deep_equal(vim.fn.getline(1, '$'), vim.fn.readfile('values.lua'))" is true

  Scenario: When the file has moved on, the two sides are still the edit's
    Given a file "values.lua" containing:
      """
      return "rewritten"
      """
    When I run ":Pi diff"
    Then the cursor is on a line with "new 20"
    And the screen shows "old 20"
    And the screen does not show "rewritten"
