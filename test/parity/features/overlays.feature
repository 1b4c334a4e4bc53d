Feature: Overlays

  Background:
    Given Pi runs in the place under test

  @sample
  Scenario: overlay-test takes text, and shows wide characters
    Given Pi has its example extension "overlay-test"
    When Pi is prompted with "/overlay-test"
    Then the screen shows "Overlay Test"
    And the screen shows "Wide: 中文日本語한글"
    When I press "<Down>"
    And I type "tidex"
    And I press "<BS>s"
    Then the screen shows "▶ Run: tides"
    When I press "<CR>"
    Then the screen shows "Run: \"tides\""
    And the screen does not show "Overlay Test"

  Scenario: overlay-qa-tests opens one overlay after another
    Given Pi has its example extension "overlay-qa-tests"
    When Pi is prompted with "/overlay-anchors"
    Then the screen shows "Current: top-left"
    When I press "<Space>"
    Then the screen shows "Current: top-center"
    When I press "<Right>"
    Then the screen shows "Current: top-right"
    When I press "<CR>"
    Then the screen shows "Selected: top-right"
    And the screen does not show "Current:"

  Scenario: overlay-qa-tests stacks three, and closes them from the front
    Given Pi has its example extension "overlay-qa-tests"
    When Pi starts the command "/overlay-stack"
    Then the screen shows "Layer: front"
    When I press "<CR>"
    Then the screen does not show "Layer: front"
    And the screen shows "Layer: middle"
    When I press "<CR><CR>"
    Then the screen shows "Closed in order: Overlay 1, Overlay 2, Overlay 3"

  Scenario: overlay-qa-tests cuts an overlay at its greatest height
    Given Pi has its example extension "overlay-qa-tests"
    When Pi is prompted with "/overlay-maxheight"
    Then the screen shows "Line 1 of 14"
    And the screen does not show "Line 14 of 14"
    When I press "<Esc>"
    Then the screen does not show "Line 1 of 14"

  Scenario: overlay-qa-tests shows a panel that takes no keys beside one that does
    Given Pi has its example extension "overlay-qa-tests"
    When Pi is prompted with "/overlay-passive"
    Then the screen shows "nonCapturing: true"
    And the screen shows "00:01"
    When I type "a"
    Then the screen shows "focused=true inputs=1"
    When I press "<Esc>"
    Then the screen does not show "nonCapturing: true"

  Scenario: overlay-qa-tests hands the keys from panel to panel
    Given Pi has its example extension "overlay-qa-tests"
    When Pi is prompted with "/overlay-focus"
    Then the screen shows "Current focus: Controller"
    When I press "<Tab>"
    Then the screen shows "Current focus: Alpha"
    When I press "<Tab>"
    Then the screen shows "Beta FOCUSED"
    When I type "x"
    Then the screen shows "Input: > x"

  Scenario: overlay-qa-tests hides an overlay, and shows it again
    Given Pi has its example extension "overlay-qa-tests"
    When Pi is prompted with "/overlay-toggle"
    Then the screen shows "Toggle count: 0"
    When I press "t"
    Then the screen shows "Toggle count: 1"
    When I press "<Esc>"
    Then the screen does not show "Toggle count"
