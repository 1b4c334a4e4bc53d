@goal-1
Feature: Fragen über Pi
  Boundary: The model is scripted.

  @quick
  Scenario: A tool's result reaches the model
    Given a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """
    And Pi has the extension "mutter.js"
    And the model thinks "Look first."
    And the model calls "bash" with:
      """
      {"command": "echo 日本"}
      """
    And the model replies "Done é."
    When Pi is prompted with "Go"
    Then the tool "bash" returned "日本"
    And Pi is idle

  Scenario: The screen lacks <b>größe</b>
    Given the editor is 30 columns by 6 rows
    And Pi has the extension "mutter.js"
    And a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    And Pi is idle
    And I press "i日本<Esc>"
    Then the screen shows "größe"
    And the screen shows "never looked for"
