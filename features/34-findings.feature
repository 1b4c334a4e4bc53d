@goal-34
Feature: Findings
  The model hands places to the user's own lists, beside what other plugins have put there.

  Boundary: Neovim keeps ten lists, so an eleventh pushes out the oldest, whoever made it.

  Background:
    Given the editor must not ask to press ENTER
    And a file "a.txt" containing:
      """
      apples
      pears
      """
    And a file "my project/(auth)/[slug].ts" containing:
      """
      first
      the flaw
      """
    When I run ":edit a.txt"
    And I run Lua:
      """
      for _, title in ipairs({ "older", "newer" }) do
        vim.fn.setqflist({}, " ", { title = title, items = { { filename = "a.txt", lnum = 1 } } })
        vim.fn.setloclist(0, {}, " ", { title = title, items = { { filename = "a.txt", lnum = 1 } } })
      end
      vim.cmd("silent colder | silent lolder")
      vim.diagnostic.set(vim.api.nvim_create_namespace("linter"), 0, { { lnum = 0, col = 0, message = "theirs" } })
      """

  Scenario Outline: Findings go to the <destination>, and earlier lists stay
    Given the model calls "nvim_findings" with:
      """
      {"destination": "<destination>", "title": "Review", "findings": [
        {"path": "my project/(auth)/[slug].ts", "line": 2, "column": 5, "message": "A flaw", "severity": "error"},
        {"path": "a.txt", "line": 2, "message": "Not ripe"}]}
      """
    And the model replies "Done."
    When I run ":Pi ask Review"
    And the screen shows "Review · 2 findings"
    And I run ":<kind>first"
    Then the cursor is on a line with "the flaw"
    And the Lua expression "vim.fn.col('.') == 5 and <get>{ title = 0 }).title == 'Pi: Review'" is true
    And the Lua expression "<get>{ nr = 1, title = 0 }).title .. <get>{ nr = 2, title = 0 }).title == 'oldernewer'" is true
    When I run ":<kind>next"
    Then the cursor is on a line with "pears"

    Examples:
      | destination   | kind | get                  |
      | quickfix      | c    | vim.fn.getqflist(    |
      | location_list | l    | vim.fn.getloclist(0, |

  Scenario: Diagnostics replace Pi's earlier ones, and no others
    Given the model calls "nvim_findings" with:
      """
      {"destination": "diagnostics", "findings": [{"path": "a.txt", "line": 1, "message": "Outdated"},
        {"path": "my project/(auth)/[slug].ts", "line": 2, "message": "Mended since"}]}
      """
    And the model calls "nvim_findings" with:
      """
      {"destination": "diagnostics", "findings": [{"path": "a.txt", "line": 2, "message": "Not ripe", "severity": "info"}]}
      """
    And the model calls "nvim_findings" with:
      """
      {"destination": "diagnostics", "findings": [{"path": "absent.txt", "line": 1, "message": "Made up"}]}
      """
    And the model also calls "nvim_findings" with:
      """
      {"destination": "elsewhere", "findings": []}
      """
    And the model replies "Done."
    When I run ":Pi ask Review"
    Then the screen shows "Done."
    And the tool "nvim_findings" failed with "absent.txt, in finding 1, does not exist"
    And the tool "nvim_findings" failed with "Validation failed"
    And the Lua expression "vim.fn.sort(vim.tbl_map(function(d) return d.lnum .. d.message .. d.severity end, vim.diagnostic.get()))" equals:
      """
      { "0theirs1", "1Not ripe3" }
      """
