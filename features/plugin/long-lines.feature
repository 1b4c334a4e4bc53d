Feature: Very long lines

  Background:
    Given the editor must not ask to press ENTER

  Scenario: The window follows the end of a line that is too long to measure, and goes on after it
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And the model replies "Short again."
    When I run Lua:
      """
      local path = vim.env.PIVI_E2E_SESSIONS .. "/orchard.jsonl"
      local lines = vim.fn.readfile(path)
      vim.fn.writefile(vim.tbl_map(function(line)
        return (line:gsub("Winston ripens last%.", ("and on "):rep(5000) .. "the far end."))
      end, lines), path)
      """
    And I run ":Pi resume"
    Then the screen shows "the far end."
    When I run ":Pi ask More"
    Then the screen shows "Short again."
