@drive
Feature: Mentions and pasted paths in a terminal
  Keys and pastes arrive as the bytes that a terminal sends.

  Boundary: One emulated xterm. A dropped file is a bracketed paste of its path.

  Background:
    Given the editor must not ask to press ENTER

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

  Scenario: A menu that <C-c> ends leaves the user's 'completeopt'
    Given a file "notes.txt" containing:
      """
      Buy pears.
      """
    When I run ":set completeopt=menu"
    And I run ":Pi"
    And I type "pomegranate @no"
    Then the screen shows "@notes.txt"
    When I press "<C-c>"
    Then the screen does not show "@notes.txt"
    When I type "opom"
    And I press "<C-n>"
    Then the prompt is "pomegranate @no\npomegranate"
