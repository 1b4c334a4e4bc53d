@goal-7
Feature: Search results
  Pi's grep is on, and its results are grouped by file.

  Boundary: Pi reports lines, not columns, so a match is found again with Vim's regular expressions. A pattern that they cannot express is not highlighted.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 40 rows
    And a file "src/a.txt" containing:
      """
      red apples
      pears
      green apples
      """
    And a file "src/[b] (1).txt" containing:
      """
      one Apple
      """

  @default-options
  Scenario: Results stand under file headings, with the matches highlighted and the text as it came
    Given the model calls "grep" with:
      """
      {"pattern": "apples?", "path": "src", "ignoreCase": true}
      """
    And the model replies "Found."
    When I run ":Pi ask Search"
    Then the screen shows "✓ grep apples? in src · 3 matches in 2 files"
    And Pi is idle
    When I go to the transcript
    And I press "zR"
    Then the screen shows:
      """
      │ a.txt
      │    1: red apples
      │    3: green apples
      """
    And the screen shows:
      """
      │ [b] (1).txt
      │    1: one Apple
      """
    And "a.txt" is highlighted as "PiviPath"
    And "apples" is highlighted as "PiviMatch"
    And "Apple" is highlighted as "PiviMatch"
    And the tool "grep" returned "a.txt:1: red apples\na.txt:3: green apples"
    And the transcript contains "\na.txt:1: red apples\na.txt:3: green apples\n"
    And the transcript contains "\n[b] (1).txt:1: one Apple\n"
    When I run ":Pi quickfix"
    Then the Lua expression "#vim.fn.getqflist() == 3" is true
    When I go to the line with "one Apple"
    And I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:.') .. ':' .. vim.fn.line('.') .. ':' .. vim.fn.col('.')" equals:
      """
      src/[b] (1).txt:1:5
      """

  Scenario: The output of an unknown search tool is shown as it came
    Given Pi has the extension "fixtures/other-search.ts"
    And the model calls "other_search" with:
      """
      {"pattern": "apples"}
      """
    And the model replies "Found."
    When I run ":Pi ask Search"
    Then the screen shows "Found."
    When I go to the transcript
    And I press "zR"
    Then the screen shows:
      """
      ✓ other_search apples · 2 lines
      │ a.txt:1: **red** apples
      │ a.txt:3: green apples
      """

  Scenario: grep is added to a tool list that the user has only adjusted
    Given Pi has the settings:
      """
      {"defaultTools": ["+ls"]}
      """
    And the model replies "Hello."
    When I run ":let g:pivi_arguments = ['--tools', '-write']"
    And I run ":Pi ask Hi"
    Then the model was offered the tool "grep"
    And the model was offered the tool "ls"
    And the model was not offered the tool "write"

  Scenario Outline: grep stays off with the arguments "<arguments>" and the settings <settings>
    Given Pi has the settings:
      """
      <settings>
      """
    And the model replies "Hello."
    When I run ":let g:pivi_arguments = split('<arguments>')"
    And I run ":Pi ask Hi"
    Then the screen shows "Hello."
    And the model was not offered the tool "grep"

    Examples:
      | arguments           | settings                    |
      | --tools read,bash   | {}                          |
      | --tools -grep       | {}                          |
      | --no-tools          | {}                          |
      | --no-builtin-tools  | {}                          |
      | --exclude-tools gr* | {}                          |
      |                     | {"defaultTools": ["read"]}  |
      |                     | {"defaultTools": []}        |
      |                     | {"defaultTools": ["-grep"]} |
