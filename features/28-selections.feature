@goal-28
Feature: Selections
  A range or a Visual selection goes with the message, as it was at that moment.

  Boundary: Columns count bytes. Line numbers that equal the last selection's count as that selection unless they were typed.

  Background:
    Given the editor must not ask to press ENTER
    And a file "src/a.lua" containing:
      """
      alpha one
      bravo two
      charlie three
      delta four
      """
    When I run ":edit src/a.lua"
    And I press "3GA, unsaved<Esc>"

  @default-options
  Scenario Outline: It is sent with its path and position, unsaved text included
    Given the model replies "Seen."
    When I press "<keys>Pi ask Explain<CR>"
    Then the model was sent "Explain\n\nsrc/a.lua, <position>, unsaved:\n```lua\n<text>\n```"
    And the model was not sent "delta"

    Examples:
      | keys              | position                           | text                               |
      | :2,3              | lines 2-3                          | bravo two\ncharlie three, unsaved  |
      | 3GVk:             | lines 2-3                          | bravo two\ncharlie three, unsaved  |
      | 3G0wve:           | line 3, columns 9-13               | three                              |
      | 2G0wvj0e:         | line 2 column 7 to line 3 column 7 | two\ncharlie                       |
      | 1G0l<C-v>jjl:     | lines 1-3, columns 2-3 (a block)   | lp\nra\nha                         |
      | 3G0w<C-v>k$:      | lines 2-3, columns 9-10 (a block)  | o\nthree, unsaved                  |
      | 3G0wve<Esc>:3,3   | line 3                             | charlie three, unsaved             |
      | 3G0wve<Cmd>       | line 3, columns 9-13               | three                              |

  @default-options
  Scenario: Later typing does not change a queued message
    Given the model holds its next reply
    And the model replies "First."
    And the model replies "Second."
    When I run ":Pi ask Start"
    And the model is holding
    And I press "2GV:Pi follow-up And this?<CR>"
    And I press "2Gccchanged later<Esc>"
    And the model is released
    Then request 2 matches "And this\?\n\nsrc/a.lua, line 2, unsaved:\n```lua\nbravo two\n```"
    And the model was not sent "changed later"

  @default-options
  Scenario: With no text, the selection goes into the draft, fenced so that it cannot end early
    When I press "1Gcc```<Esc>"
    And I press "Vj:Pi<CR>"
    And I type "Why?"
    Then the prompt is "src/a.lua, lines 1-2, unsaved:\n````lua\n```\nbravo two\n````\nWhy?"
    And the model was called 0 times

  Scenario: A selection past the limit is refused
    When I run ":call setline(1, repeat('x', 1100000))"
    And I run ":%Pi ask Explain"
    Then the editor reports the error "the selection is larger than 1 MB"
    And Pi was started 0 times
