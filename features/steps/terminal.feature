Feature: Pi in its own terminal

  Background:
    Given the editor is 60 columns by 16 rows
    And Pi runs in its terminal
    And Pi has the extension "fixtures/observed.ts"

  Scenario: Keys, pastes and the size reach Pi, and its screen is read
    Given the model holds its next reply after "Half"
    And the model replies "Half and **whole**."
    When I type "/as"
    And I press "<Tab>"
    Then Pi's editor shows "/ask "
    When I type "h"
    And I press "<Tab><C-S-k>"
    Then Pi's editor shows "/ask harbour"
    And Pi notified "Knot tied"
    When I press "<C-u>"
    And I paste:
      """
      a < b
      """
    And I press "<S-CR>"
    And I type "日本\n"
    Then the screen shows "Half"
    And the screen does not show "whole"
    And the model was sent "a < b\n日本"
    When the model is released
    Then "whole" is highlighted as "bold"
    And the screen matches the snapshot "terminal"
    When the editor is 12 columns by 16 rows
    Then the screen shows:
      """
      Half and
      whole.
      """

  Scenario: Dialogs take steps and keys alike
    Given I answer the dialog "Name" with "Kestrel"
    When Pi is prompted with "/ask"
    Then the picker offers "green"
    When I press "<Down><Down>"
    Then "blue" is highlighted as "accent"
    When I choose "green" in the picker
    And I press "<Up>x"
    And I answer the dialog "Story" with "The end\\"
    And I press "<Esc>"
    Then Pi notified "[\"green\",\"Kestrel\",\"The end\\\\\",null]"
    When Pi is prompted with "/show"
    Then the screen does not show "Sailing"
    And Pi's widget shows "A drawn chart"
    And the terminal's bell rang 1 time
    And Pi wrote "\e]777;notify;Pi;Look\a" to its terminal
    And Pi did not write "\e]52" to its terminal
    When Pi is prompted with "/overlay"
    Then the screen shows "A compass"
    And Pi is idle
    When the terminal sends "\e[200;1:3u" to Pi
    Then Pi notified "A key was let go"

  Scenario: An extension with a server of its own is waited for, and its question as Pi quits is cancelled
    Given Pi has the extension "fixtures/unhurried.ts"
    When I type "/alarm\n"
    Then Pi notified "Aground"

  Scenario: A program to which Pi lends the terminal gets the keys
    When Pi is prompted with "/lend"
    Then the screen shows "Your name?"
    When I type "Kestrel\n"
    Then the file "name.txt" contains "Kestrel"
    And Pi is idle

  Scenario: Pi's question before its start takes keys, and the user may quit
    Given a file ".pi/prompts/tides.md" containing:
      """
      List the tides.
      """
    Then the screen shows "Trust project folder?"
    When I press "<CR>"
    Then Pi has the command "tides"
    When Pi is prompted with "/quit"
    Then Pi has 0 running processes

  Scenario: The regular mode works as the full screen does
    Given Pi has the settings:
      """
      {"tuiMode": "regular"}
      """
    And the model replies "At six."
    When Pi is prompted with "When?"
    Then the screen shows "At six."
    When Pi is prompted with "!tail -f /dev/null"
    And Pi is aborted
    Then Pi is idle
