@goal-14
Feature: What help is told
  A question comes with a bounded picture of the editor as it was when it was asked.

  Boundary: The view is buffer text: it has no virtual text, and has what conceal or a floating window hides.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 24 rows
    And the model replies "Seen."

  @default-options
  Scenario: The view is from before any window opened, and leaves out what is off screen
    When I run Lua:
      """
      vim.cmd.edit("notes.txt")
      for number = 1, 100 do vim.fn.setline(number, ("row %03d."):format(number)) end
      vim.cmd("45,49fold | vsplit other.txt | call setline(1, 'next door') | wincmd p")
      vim.cmd("echomsg 'the kettle is on'")
      """
    And I run ":Nonsense"
    And the editor reports the error "E492"
    And I press "40Gzt42G0wve:Pi help What is this?<CR>"
    Then the screen shows "Seen."
    And request 1 matches "1\. other\.txt \(40x22 at row 1, column 1;"
    And request 1 matches "2\. notes\.txt \(39x22 at row 1, column 42; current;.* unsaved; cursor 42:5"
    And request 1 matches "Visible in window 2:\n40\| row 040\.\n(.*\n){4}45-49: a closed fold\n(.*\n){15}65\| row 065\.\nVisible in window 1:\n1\| next door\n"
    And request 1 does not match "row 039|row 04[5-9]|row 066|pivi://"
    And the model was sent "Selected in notes.txt, line 42, columns 5-7:\n42| 042\n"
    And request 1 matches "Last error:\n\| E492: .*Nonsense"
    And request 1 matches "Recent messages:\n(\|.*\n)*\| the kettle is on"
    And the screen shows "≡ Your view"
    And the screen does not show "Windows:"
    When I go to the transcript
    And I go to the line with "Your view"
    And I press "zozt"
    Then the screen shows "Windows:"
    Given the model replies "Seen again."
    When I run ":Pi help And now?"
    Then the transcript contains "Seen again."
    And every request begins with the one before

  Scenario: Of a line that runs off the screen, it has the part that shows
    When I run ":set nowrap | call setline(1, ['west' .. repeat('é', 500) .. 'middle' .. repeat('é', 500) .. 'east', 'short'])"
    And I press "fmzs"
    And I run ":Pi help What is this?"
    Then request 1 matches "\n1\| …middleé{74}…\n2\| …\n"

  Scenario Outline: The bounds hold for <case>, and no character is cut
    When I run ":set columns=<size> lines=<size>"
    And I run ":call setline(1, repeat([repeat('<text>', <width>)], <lines>))"
    And I press "<keys>Pi help What is this?<CR>"
    Then the transcript contains "Seen."
    And request 1 matches "Selected in .*\n1\| (<text>)+.*\n(?s:.*)the rest is left out(?s:.*)Visible in window 1:\n\d+\| …?(<text>)+"
    And request 1 does not match "\x{FFFD}"
    And request 1 matches "What is this\?\n\n<editor-view>(\n.*){1,198}\n</editor-view>$"
    And what follows "What is this?" in request 1 has at most 16000 characters

    Examples:
      | case                     | size | text | width   | lines  | keys        |
      | a huge line              | 250  | a😀語 | 1000000 | 1      | :%          |
      | a whole-buffer selection | 250  | é    | 3       | 500000 | ggVGo:      |
      | many long lines          | 250  | 😀x  | 70      | 1000   | gg0vG$o:    |

  Scenario: Under 'autochdir' help works in the active session's folder, and files are named from there
    Given a file "src/deep.txt" containing:
      """
      deep down
      """
    When I run ":Pi"
    And Pi is idle
    And I run ":set autochdir | topleft split src/deep.txt"
    And I run ":Pi help What is this?"
    Then the screen shows "Seen."
    And request 1 matches "\d\. src/deep\.txt \("
    And the Lua expression "require('pivi.session.registry').help().workspace.root == vim.fs.dirname(vim.fn.getcwd())" is true
