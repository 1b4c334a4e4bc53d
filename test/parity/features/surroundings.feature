Feature: What stands around the conversation

  Background:
    Given Pi runs in the place under test

  @sample
  Scenario: custom-footer follows the session and the branch, until it is switched off
    Given Pi has its example extension "custom-footer"
    And the project is a git repository
    And the model's next reply uses 1500 input and 20 output tokens
    And the model replies "Hello."
    When Pi is prompted with "/footer"
    Then the screen shows "↑0 ↓0 $0.000"
    And the screen shows "one (main)"
    When Pi is prompted with "Hi"
    Then the screen shows "↑1.5k ↓20 $0.000"
    When Pi is prompted with "/footer"
    Then the screen does not show "one (main)"

  Scenario: custom-header shows its mascot until it is switched off
    Given Pi has its example extension "custom-header"
    When Pi starts
    Then the screen shows "██████████████"
    And the screen shows "coding agent v"
    When Pi is prompted with "/builtin-header"
    Then the screen does not show "██████████████"

  @sample
  Scenario: widget-placement puts one widget on each side of the draft
    Given Pi has its example extension "widget-placement"
    When I type "A draft"
    Then the draft "A draft" is between "Above editor widget" and "Below editor widget"

  Scenario: working-indicator shows its frames only during a run
    Given Pi has its example extension "working-indicator"
    And the model holds its next reply
    And the model replies "Hello."
    When Pi is prompted with "/working-indicator pulse"
    Then the screen shows "Indicator: custom pulse"
    When Pi is prompted with "Hi"
    Then the screen shows "• Working"
    And the screen shows "● Working"
    When the model is released
    Then Pi is idle
    And the screen does not show "● Working"
    And the screen does not show "• Working"

  Scenario: working-message-test shows its message only during a run
    Given Pi has its example extension "working-message-test"
    And the model holds its next reply
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then the screen shows "● Working... (custom)"
    When the model is released
    Then the screen does not show "Working... (custom)"

  Scenario: hidden-thinking-label names the thinking that is hidden
    Given Pi has its example extension "hidden-thinking-label"
    And Pi has the settings:
      """
      {"hideThinkingBlock": true}
      """
    And the model thinks "The moon pulls."
    And the model replies "At six."
    When Pi is prompted with "When?"
    Then the screen shows "Pondering..."
    And the screen does not show "The moon pulls."
    When Pi is prompted with "/thinking-label Musing"
    Then the screen does not show "Pondering..."

  Scenario: status-line counts the turns
    Given Pi has its example extension "status-line"
    And the model holds its next reply
    And the model replies "Hello."
    When Pi starts
    Then the screen shows "Ready"
    When Pi is prompted with "Hi"
    Then the screen shows "● Turn 1..."
    When the model is released
    Then the screen shows "✓ Turn 1 complete"

  Scenario: model-status names the model that was chosen
    Given Pi has its example extension "model-status"
    When Pi is prompted with "/model two"
    Then the screen shows "🤖 two"

  Scenario: system-prompt-header shows the size of the system prompt
    Given Pi has its example extension "system-prompt-header"
    And the model replies "Hello."
    When Pi starts
    Then the screen does not show "System:"
    When Pi is prompted with "Hi"
    Then the screen shows "System:"

  Scenario: titlebar-spinner turns in the title during a run
    Given Pi has its example extension "titlebar-spinner"
    And the model holds its next reply
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then the title shows "⠹ π - project"
    And the title shows "⠧ π - project"
    When the model is released
    Then the screen shows "Hello."

  @sample
  Scenario: notify tells when a run has ended
    Given Pi has its example extension "notify"
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then I am notified of "Ready for input" by "Pi"

  Scenario: mac-system-theme follows the system from dark to light
    Given Pi has its example extension "mac-system-theme"
    And Pi has the extension "fixtures/theme-name.ts"
    And Pi has the settings:
      """
      {"theme": "dark"}
      """
    And a program "osascript" that prints "true"
    When Pi starts
    Then the screen shows "Drawn in dark"
    Given a program "osascript" that prints "false"
    Then the screen shows "Drawn in light"
    And Pi's setting "theme" changes to "light"

  Scenario: rpc-demo has a widget, a status, a dialog and a draft
    Given Pi has its example extension "rpc-demo"
    And the model replies "Hello."
    When Pi starts
    Then the screen shows "Loaded and ready."
    And the screen shows "Turns: 0"
    When Pi is prompted with "/rpc-input"
    And I answer the dialog "Enter a value" with "Kestrel"
    Then the screen shows "You entered: Kestrel"
    When Pi is prompted with "/rpc-editor"
    Then the screen shows "Line 3"
    When I submit the text that I was given to edit
    Then the screen shows "Editor submitted (3 lines)"
    When Pi is prompted with "/rpc-prefill"
    And I send the draft
    Then the model was sent "This text was set by the rpc-demo extension."
    And the screen shows "Turn 1 done"
