Feature: Shortcuts, completions and editors

  Background:
    Given Pi runs in the place under test

  @sample
  Scenario: plan-mode is switched by its shortcut
    Given Pi has its example extension "plan-mode"
    When I press "<C-A-p>"
    Then the screen shows "⏸ plan"
    And Pi does not have the active tool "write"
    When I press "<C-A-p>"
    Then the screen does not show "⏸ plan"
    And Pi has the active tool "write"

  Scenario: plan-mode ticks off the steps of a plan
    Given Pi has its example extension "plan-mode"
    And Pi has the flags "--plan"
    And the model replies "Plan:\n1. Sort the tide tables\n2. Print the almanac"
    And the model replies "Starting."
    And the model replies "Sorted. [DONE:1]" when sent "Execute the plan"
    When Pi is prompted with "Make a plan"
    And I choose "Execute" in the picker
    Then the screen shows "📋 1/2"
    And the screen shows:
      """
      ☑ Sort the tide tables
      ☐ Print the almanac
      """

  Scenario: preset is cycled by its shortcut
    Given Pi has its example extension "preset"
    And a file "~/.pi/agent/presets.json" containing:
      """
      {"brief": {"instructions": "Be brief."}, "deep": {"thinkingLevel": "high"}}
      """
    When I press "<C-S-u>"
    Then the screen shows "preset:brief"
    When I press "<C-S-u>"
    Then the screen shows "preset:deep"
    And Pi's thinking level is "high"

  @sample
  Scenario: github-issue-autocomplete offers the issues after a #
    Given Pi has its example extension "github-issue-autocomplete"
    And the project is a git repository
    And the shell command "git remote add origin git@github.com:harbour/almanac.git" is run
    And a program "gh" that prints:
      """
      [{"number": 41, "title": "Tides are late", "state": "OPEN"}, {"number": 57, "title": "Moon is missing", "state": "OPEN"}]
      """
    And the model replies "On it."
    When I type "Fix #"
    Then the screen shows "[open] Tides are late"
    When I type "moon"
    Then the screen shows "[open] Moon is missing"
    And the screen does not show "Tides are late"
    When I accept the first completion
    And I send the draft
    Then the model was sent "Fix #57"

  Scenario: commands completes its argument
    Given Pi has its example extension "commands"
    When I type "/commands "
    And I type "ext"
    Then the screen shows "extension"
    When I accept the first completion
    And I send the draft
    Then the picker offers "--- Extensions ---"
    When I cancel the picker

  @sample
  Scenario: modal-editor names its mode in the editor's border
    Given Pi has its example extension "modal-editor"
    When I type "tide"
    And I press "<Esc>"
    Then the screen shows "─ NORMAL"

  Scenario: rainbow-editor colours a word as it is typed
    Given Pi has its example extension "rainbow-editor"
    When I type "ultrathink"
    Then the draft's word ultrathink is a rainbow

  Scenario: border-status-editor puts the model in the editor's border
    Given Pi has its example extension "border-status-editor"
    When Pi starts
    Then the screen shows "─ scripted/one · medium ─"
