@drive
Feature: Mentions and pasted paths in a terminal
  Keys and pastes arrive as the bytes that a terminal sends.

  Boundary: One emulated xterm. A dropped file is a bracketed paste of its path.

  Scenario: An @ completes a file, and a dropped image goes with it
    Given the project is a copy of "../fixtures/pictures"
    And a file "src/cart.lua" containing:
      """
      return "pears"
      """
    And the model replies "They match."
    When I run ":call rename('red.png', expand('~/my shot.png'))"
    And I run ":Pi"
    And Pi is idle
    And I type "Is @crt"
    Then the screen shows "@src/cart.lua"
    When I press "<C-n>"
    And I type " like "
    And I paste:
      """
      ~/my\ shot.png
      """
    Then the prompt is "Is @src/cart.lua like ~/my\ shot.png"
    When I press "<C-s>"
    Then the screen shows "They match."
    And the screen shows "+ src/cart.lua · 1 line"
    And the screen shows "+ my shot.png · PNG, 1 KB"
    And request 1 matches "(?s)pears.*\[image/png\]"
