@goal-19
Feature: Pending messages
  What the model has not seen yet is visible, and is never lost.

  Boundary: skills.feature has the messages that Pi expands from a template or a skill.

  Background:
    Given the editor must not ask to press ENTER
    And the model holds its next reply after "Working"
    And the model replies "Working on it."
    When I run ":Pi ask Start"
    And the screen shows "Working"
    And I run ":Pi follow-up Then summarize"
    And I run ":Pi prompt"
    And I type "Turn left\nat the oak"
    And I press "<C-s>"

  Scenario: They are visible, :Pi queue lists them and :Pi clear drops them
    Then the screen shows:
      """
      2 queued
      steer: Turn left ↵ at the oak
      follow-up: Then summarize
      ❯
      """
    When I run ":Pi queue"
    Then the screen shows:
      """
      1. steer
      Turn left
      at the oak
      2. follow-up
      Then summarize
      """
    When I press "q"
    And I run ":Pi clear"
    Then the screen shows "dropped 2 pending messages"
    And the screen does not show "Then summarize"
    When the model is released
    Then the screen shows "Working on it."
    And the model was called 1 time
    And the session file does not contain "Turn left"

  Scenario: :Pi abort puts them back in the prompt, in front of the draft
    When I type "half a thought"
    And I run ":Pi abort"
    Then the prompt is "Turn left\nat the oak\n\nThen summarize\n\nhalf a thought"
    And Pi is idle
    And the model was called 1 time
    And the screen does not show "follow-up:"

  Scenario: They come back when Pi dies
    When the screen shows "2 queued"
    And Pi is killed
    Then the editor reports the error "Pi ended (signal 9)"
    And the prompt is "Turn left\nat the oak\n\nThen summarize"

  Scenario: They come back on a restart
    When the screen shows "2 queued"
    And I run ":Pi restart"
    Then the prompt is "Turn left\nat the oak\n\nThen summarize"
    And Pi is idle

  Scenario: A prompt that is sent in the same breath as an abort is delivered
    Given the model replies "Heard you." when sent "Right after"
    When I press "<Esc>:Pi abort<CR>:Pi ask Right after<CR>"
    Then the screen shows "Heard you."
    And the prompt is "Turn left\nat the oak\n\nThen summarize"
