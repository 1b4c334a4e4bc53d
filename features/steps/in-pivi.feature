Feature: Pi in pivi

  Background:
    Given the editor is 160 columns by 30 rows
    And Pi runs in pivi
    And the editor must not ask to press ENTER

  Scenario: A prompt takes the draft's place, and keys and pastes reach the editor
    Given the model replies "At six."
    And the model replies "At noon."
    When I type "half a thought"
    And Pi is prompted with "When?"
    Then the screen shows "At six."
    And the model was not sent "half a thought"
    When I paste:
      """
      a < b
      """
    And I press "<C-\\><C-n><C-w>k"
    Then the Lua expression "vim.bo.filetype == 'pivi'" is true
    And the prompt is "a < b"
    When Pi is prompted with "And low tide?"
    Then the screen shows "At noon."

  Scenario: It has flags, runs commands, and is aborted
    Given Pi has the flags "--thinking high"
    And the model holds its next reply after "Half"
    And the model replies "Half and whole."
    When Pi starts
    Then Pi's thinking level is "high"
    When Pi runs the user's command "echo $((6 * 7)) > answer.txt"
    Then the file "answer.txt" contains "42"
    When Pi is prompted with "Go"
    And Pi is aborted
    Then Pi is idle
    And the screen shows "Half"
    And the screen does not show "whole"

  Scenario: The steps for pickers answer its dialogs
    Given Pi has its example extension "timed-confirm"
    When Pi is prompted with "/timed-select"
    And I choose "Option B" in the picker
    Then the screen shows "Selected: Option B"

  Scenario: It quits, and a restart goes on in the session if that was stored
    Given the model replies "At six."
    And the model replies "Still six."
    When Pi is restarted
    And Pi is prompted with "When?"
    And Pi is idle
    And Pi is restarted
    Then the screen shows "At six."
    When Pi quits
    Then Pi has 0 running processes
    When Pi is restarted
    And Pi is prompted with "Sure?"
    Then request 2 matches "At six"
    And Pi was started 4 times

  Scenario: Its start may end at a question of trust
    Given a file ".pi/prompts/tides.md" containing:
      """
      List the tides.
      """
    When Pi starts
    And I choose "Trust for this session only" in the picker
    Then Pi has the command "tides"
