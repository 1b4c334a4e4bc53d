@drive
Feature: pivi in a terminal
  Keys arrive as the bytes that a terminal sends, and the screen is what Neovim's own TUI drew.

  Boundary: One emulated xterm. The screen is compared as text, without colours.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: A slash as the first key opens the menu
    When I run ":Pi"
    And Pi is idle
    And I type "/"
    Then the screen shows "/compact"
    And the screen shows "/thinking"
    When I type "mod"
    Then the screen does not show "/compact"
    When I press "<C-n><C-s>"
    Then the picker offers "scripted/two"
    When I choose "scripted/two" in the picker
    Then the screen shows "idle · scripted/two"
    And the model was called 0 times

  Scenario Outline: A paste of several lines stays a draft, and is sent whole
    Given the model replies "Got it."
    When I run ":Pi"
    And Pi is idle
    And I paste:
      """
      <first>
        日本語 🙂 <C-s>

      the end
      """
    Then the prompt is "<first>\n  日本語 🙂 <C-s>\n\nthe end"
    And the screen shows "日本語 🙂 <C-s>"
    And the Lua expression "vim.fn.pumvisible() == 0" is true
    And the model was called 0 times
    When I press "<C-s>"
    Then the screen shows "Got it."
    And the model was sent "<first>\n  日本語 🙂 <C-s>\n\nthe end"
    And the prompt is ""

    Examples:
      | first                  |
      | Look at this:          |
      | /usr/bin/env: no luck  |
      | /                      |

  Scenario: Ctrl-S sends, Alt-Enter follows up and Ctrl-C aborts
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    When I run ":Pi"
    And I type "Begin"
    And I press "<C-s>"
    Then the screen shows "The start"
    When I type "Afterwards"
    And I press "<M-CR>"
    Then the screen shows "follow-up: Afterwards"
    And the prompt is ""
    When I press "<Esc>"
    And I press "<C-c>"
    Then the screen shows "Aborted"
    And the prompt is "Afterwards"
    And the model was called 1 time

  Scenario: Fold keys open and close a call
    Given the model calls "bash" with:
      """
      {"command": "seq 701 704"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "All done."
    And the screen does not show "703"
    When I go to the transcript
    And I go to the line with "seq 701"
    And I press "zo"
    Then the screen shows "703"
    When I press "zc"
    Then the screen does not show "703"

  Scenario: A call's line fits the window after a resize
    Given the editor is 70 columns by 24 rows
    And the model calls "bash" with:
      """
      {"command": "echo one # a remark that is too long for a narrow window, by a long way"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "All done."
    And the screen shows "… · 1 line"
    When the editor is 240 columns by 40 rows
    And I press "<C-\><C-n><C-w>="
    Then the screen shows "by a long way · 1 line"

  Scenario: Quitting in mid-run leaves no Pi behind
    Given the model calls "bash" with:
      """
      {"command": "echo $((40 + 2))nd; tail -f /dev/null"}
      """
    When I run ":Pi ask Wait"
    Then the screen shows "42nd"
    When I run ":qa"
    Then Pi has 0 running processes
    And the session file contains "Wait"
