@hosted
Feature: What an extension only draws is highlighted text

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the extension "../fixtures/renderers.ts"

  Scenario: A widget follows the width and the background, and goes with its Pi
    Given Pi has the extension "../fixtures/components.ts"
    And Pi has the settings:
      """
      {"theme": "dark"}
      """
    When I run ":Pi /widget"
    Then the screen shows "Gauge of 77 on dark"
    When the editor is 60 columns by 20 rows
    And I run ":set background=light"
    Then the screen shows "Gauge of 57 on light"
    When I run ":Pi stop"
    Then the screen does not show "Gauge"

  Scenario: A call, a message and an entry are drawn live, and again in a restored history
    Given the model calls "tide" with:
      """
      {"port": "Brest"}
      """
    And the model replies "Looked up."
    When I run ":Pi ask Tides"
    And Pi is idle
    And I run ":Pi /log calm"
    And I run ":Pi /buoys 2"
    Then the transcript is:
      """
      Tides

      Tide at Brest in 77 cells
      No warning

      Looked up.

      Logged calm

      Buoy 1.

      Buoy 2.
      """
    And "Tide" is highlighted as "pivi_style_2__"
    When the editor is restarted
    And the editor is 70 columns by 30 rows
    And I run ":Pi resume"
    Then the transcript is:
      """
      Tides

      Tide at Brest in 67 cells
      No warning

      Looked up.

      Logged calm

      Buoy 1.

      Buoy 2.
      """

  Scenario: Its fold expands it, and the raw result is still there
    Given the model calls "tide" with:
      """
      {"port": "Brest"}
      """
    And the model replies "Looked up."
    When I run ":Pi ask Tides"
    And Pi is idle
    And the screen shows "No warning"
    And I go to the transcript
    And I go to the line with "No warning"
    And I press "za"
    Then the screen shows "High at noon"
    When I press "<C-o>"
    Then the screen does not show "High at noon"
    When I press "K"
    Then the screen shows "raw output"

  Scenario: Only what is in view is rendered
    Given the model replies "Hello."
    When I run ":Pi ask Hi"
    And Pi is idle
    And I run ":Pi /buoys 300"
    And the screen shows "Buoy 300."
    And I run ":Pi restart"
    And Pi is idle
    And the screen shows "Buoy 300."
    And I run ":Pi /drawn"
    Then the screen shows "drew few"
    And the transcript does not contain "Buoy 1."
    When I go to the transcript
    And I press "gg"
    Then the screen shows "Buoy 1."
