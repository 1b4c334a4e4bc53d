Feature: Dialogs

  Background:
    Given Pi runs in the place under test

  @sample
  Scenario: permission-gate asks before a dangerous command
    Given Pi has its example extension "permission-gate"
    And a file "old/notes.txt" containing:
      """
      apples
      """
    And the model calls "bash" with:
      """
      {"command": "rm -r old"}
      """
    And the model replies "I left it."
    When Pi is prompted with "Tidy up"
    Then the screen shows "Dangerous command:"
    When I choose "No" in the picker
    Then the tool "bash" failed with "Blocked by user"
    And the file "old/notes.txt" exists

  Scenario: commands lists the commands, and tells where one is from
    Given Pi has its example extension "commands"
    When Pi is prompted with "/commands"
    And I choose "/commands - List" in the picker
    Then the screen shows "View source path?"
    When I choose "Yes" in the picker
    Then the screen shows "commands.ts"

  Scenario: confirm-destructive asks before a new session
    Given Pi has its example extension "confirm-destructive"
    And the model replies "At six."
    When Pi is prompted with "When?"
    Then Pi is idle
    When Pi is prompted with "/new"
    And I answer the dialog "Clear session?" with "No"
    Then Pi notified "Clear cancelled"
    And the screen shows "At six."
    When Pi is prompted with "/new"
    And I answer the dialog "Clear session?" with "Yes"
    Then the screen does not show "At six."

  Scenario: dirty-repo-guard keeps the session while there are changes
    Given Pi has its example extension "dirty-repo-guard"
    And the project is a git repository
    And a file "notes.txt" containing:
      """
      apples
      """
    And the model replies "At six."
    When Pi is prompted with "When?"
    Then Pi is idle
    When Pi is prompted with "/new"
    And I answer the dialog "1 uncommitted file(s)" with "No,"
    Then Pi notified the warning "Commit your changes first"
    And the screen shows "At six."

  Scenario: git-checkpoint offers a turn's code at a fork
    Given Pi has its example extension "git-checkpoint"
    And a file "tide.txt" containing:
      """
      six
      """
    And the project is a git repository
    And the model calls "bash" with:
      """
      {"command": "echo seven > tide.txt # the change"}
      """
    And the model calls "bash" with:
      """
      {"command": "echo six > tide.txt"}
      """
    And the model holds its next reply
    And the model replies "Never heard."
    When Pi is prompted with "Move the tide"
    And the model is holding
    And Pi forks the session at "the change"
    And I answer the dialog "Restore code state?" with "Yes,"
    Then the file "tide.txt" contains "seven"
    And Pi notified "Code restored to checkpoint"

  Scenario: project-trust decides whether a project's own files load
    Given Pi has its example extension "project-trust"
    And a file ".pi/prompts/tides.md" containing:
      """
      List the tides.
      """
    When Pi starts
    Then the screen shows "Trust this session"
    When I trust the project for this session
    Then Pi has the command "tides"
    And the screen shows "project-trust example loaded"

  Scenario: timed-confirm takes an answer, and does without one when its time is up
    Given Pi has its example extension "timed-confirm"
    When Pi is prompted with "/timed"
    And I answer the dialog "Timed Confirmation" with "Yes"
    Then the screen shows "Confirmed by user!"
    When Pi is prompted with "/timed"
    # In Neovim the harness's picker stays, and covers the notice.
    Then Pi notified "Cancelled or timed out"
