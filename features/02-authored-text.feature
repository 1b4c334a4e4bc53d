@goal-2
Feature: Authored text
  An answer is highlighted Markdown, and the buffer holds exactly what the model wrote.

  Boundary: Code is checked for Lua (tree-sitter) and Python (a syntax file), not for every language.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 40 rows

  Scenario: An answer is highlighted Markdown, and yanks as it was written
    Given the model replies:
      """
      # The plan

      Keep **bold words**, *slanted words* and `inline_code`.
      See [the manual](https://example.org).

      - a bullet with arr[0] and 100%
      	a line that starts with a tab

      | name | n |
      |---|---|
      | a long cell | 2 |
      """
    When I run ":Pi ask Show me"
    Then Pi is idle
    And "The plan" is highlighted as "PiviHeading"
    And "bold words" is highlighted as "PiviStrong"
    And "slanted words" is highlighted as "PiviEmphasis"
    And "inline_code" is highlighted as "PiviInlineCode"
    And "the manual" is highlighted as "PiviLink"
    And the screen shows "Keep bold words, slanted words and inline_code"
    And the screen shows "• a bullet with arr[0] and 100%"
    And the screen shows:
      """
      │ name        │ n │
      ├─────────────┼───┤
      │ a long cell │ 2 │
      """
    When I go to the transcript
    And I go to the line with "# The plan"
    And I press "yG"
    Then the Lua expression "vim.fn.getreg('0'):sub(1, -2)" equals:
      """
      # The plan

      Keep **bold words**, *slanted words* and `inline_code`.
      See [the manual](https://example.org).

      - a bullet with arr[0] and 100%
      	a line that starts with a tab

      | name | n |
      |---|---|
      | a long cell | 2 |
      """

  Scenario: An escaped bar stays inside its table cell
    Given the model replies:
      """
      | type | n |
      |---|---|
      | yes \| no | 2 |
      """
    When I run ":Pi ask Show me"
    Then the screen shows:
      """
      │ type     │ n │
      ├──────────┼───┤
      │ yes | no │ 2 │
      """

  Scenario: Code shows letter for letter
    Given the model replies:
      """
      Call f(*args, **kwargs) or g(*a, *b) first.

      - ```py
        x = 1
        ```

      ```py
      y = a*2*b + _c_
      ```
      """
    When I run ":Pi ask Is it h(*x, *y)?"
    Then the screen shows "y = a*2*b + _c_"
    And the screen shows "Call f(*args, **kwargs) or g(*a, *b) first."
    And the screen shows "Is it h(*x, *y)?"

  Scenario: A cell wraps in its column, and its row shows its own text when the cursor goes into it
    Given the editor is 43 columns by 40 rows
    And the model replies:
      """
      | key | meaning |
      |---|---|
      | wait | How long **the client** waits before it tries the next server |
      | tries | 3 |
      """
    When I run ":Pi ask Show me"
    Then the screen shows:
      """
      │ wait  │ How long the client waits    │
      │       │ before it tries the next     │
      │       │ server                       │
      """
    And "the client" is highlighted as "PiviStrong"
    When I go to the transcript
    And I press "G0gkgk"
    Then the screen shows "│ wait  │ How long the client waits    │"
    When I press "/tries the<CR>"
    Then the screen shows "| wait | How long the client waits"
    When I press "0"
    Then the screen shows "│ wait  │ How long the client waits    │"
    When I press "w"
    Then the screen shows "| wait | How long the client waits"
    When I press "0"
    And I run ":setlocal number"
    Then the screen shows "│       │ waits before it tries    │"
    When the editor is 100 columns by 40 rows
    Then the screen shows "│ wait  │ How long the client waits before it tries the next server │"

  Scenario: Code is highlighted in its own language, and is not read as Markdown
    Given the model replies:
      """
      ```lua
      local answer = "forty-two" -- a Lua remark
      ```

      ```py
      def twice(n):  # a **Python** remark
          return "doubled"
      ```

      local prose
      """
    When I run ":Pi ask Show me"
    Then Pi is idle
    And "forty-two" is highlighted as "@string.lua"
    And "-- a Lua remark" is highlighted as "@comment.lua"
    And "def" is highlighted as "pythonStatement"
    And "doubled" is highlighted as "pythonString"
    And "# a **Python** remark" is highlighted as "pythonComment"

  Scenario: An answer shows while it streams, with no character cut in two
    Given the model holds its next reply after "ship 🚀🚀🚀🚀🚀🚀🚀🚀 **now**"
    And the model replies "ship 🚀🚀🚀🚀🚀🚀🚀🚀 **now**\nand the rest"
    When I run ":Pi ask Go"
    Then the screen shows "ship 🚀🚀🚀🚀🚀🚀🚀🚀 now"
    And "now" is highlighted as "PiviStrong"
    And the screen does not show "and the rest"
    When the model is released
    Then the transcript is:
      """
      Go

      ship 🚀🚀🚀🚀🚀🚀🚀🚀 **now**
      and the rest
      """

  Scenario: Thinking is told apart, and folded while it streams and afterwards
    Given the model holds its next reply after "second musing\nthird"
    And the model thinks "first musing\nsecond musing\nthird musing\nfourth musing"
    And the model replies "The answer."
    When I run ":Pi"
    And I type "Think"
    And I press "<C-s>"
    Then the screen shows "∴ Thinking · 3 lines"
    And the screen does not show "musing"
    When the model is released
    Then the screen shows:
      """
      ∴ Thinking · 4 lines

      The answer.
      """
    And the screen does not show "musing"
    When I go to the transcript
    And I go to the line with "Thinking"
    And I press "zo"
    Then "fourth musing" is highlighted as "PiviThinking"

  Scenario: A key yanks a code block, or the answer
    Given the model replies "Run:\n\n- ```sh\n  make *\n  ```"
    When I run ":Pi ask How?"
    Then the screen shows "make *"
    And Pi is idle
    When I go to the transcript
    And I press "Ggy"
    Then the Lua expression "vim.fn.getreg('0') == 'make *' .. string.char(10)" is true
    When I go to the line with "Run:"
    And I press "gy"
    Then the Lua expression "#vim.fn.getreg('0', 1, true) == 5" is true
