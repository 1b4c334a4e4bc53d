@goal-8
Feature: Reads
  A read unfolds with its file's syntax, and leads to the file.

  Boundary: Syntax is checked for Lua (tree-sitter) and Python (a syntax file). It is worked out from the lines that were read, not from the whole file.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 40 rows
    And a file "my project/(auth)/[slug].py" containing:
      """
      import os

      def twice(n):
          # a Python remark
          return "doubled"
      print(twice(2))
      """
    And a file "init.lua" containing:
      """
      return "from Lua"
      """
    And the model calls "read" with:
      """
      {"path": "my project/(auth)/[slug].py", "offset": 3, "limit": 3}
      """
    And the model also calls "read" with:
      """
      {"path": "init.lua"}
      """
    And the model replies "Read."
    When I run ":set number"
    And I run ":Pi ask Read"
    Then the screen shows "Read."
    And I go to the transcript

  Scenario: A read unfolds with its file's syntax and line numbers
    When I press "zR"
    Then the screen shows "3 def twice(n):"
    And "def" is highlighted as "pythonStatement"
    And "# a Python remark" is highlighted as "pythonComment"
    And "from Lua" is highlighted as "@string.lua"

  @default-options
  Scenario: A key opens the file at the line read, or at the line under the cursor
    When I go to the line with "[slug].py"
    And I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')" equals:
      """
      my project/(auth)/[slug].py:3
      """
    When I go to the transcript
    And I go to the line with "doubled"
    And I press "zv<CR>"
    Then the Lua expression "vim.bo.filetype == 'python' and vim.fn.line('.') == 5" is true

  @default-options
  Scenario: With only the transcript open, the file gets a window with the user's options
    When I run ":only"
    And I go to the line with "read init.lua"
    And I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:t') == 'init.lua'" is true
    And the Lua expression "{ vim.wo.number, vim.wo.statuscolumn, vim.wo.conceallevel, vim.wo.foldminlines }" equals:
      """
      { true, "", 0, 1 }
      """
    And the screen shows "✓ read init.lua"

  Scenario: A file that is gone is not opened as an empty one
    When I run ":call delete('init.lua')"
    And I go to the line with "read init.lua"
    And I press "<CR>"
    Then the screen shows "init.lua does not exist"
    And the Lua expression "vim.fn.bufexists('init.lua') == 0" is true
