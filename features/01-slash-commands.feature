@goal-1
Feature: Slash commands
  A slash at the start of the prompt offers Pi's commands, skills and templates.

  Boundary: The menu is Neovim's own; menus.feature has its keys. Of the terminal's commands, /model, /name and /login stand for the rest.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the extension "fixtures/greet-command.ts"
    And a file "~/.pi/agent/prompts/review.md" containing:
      """
      ---
      description: Review a file
      ---
      Look closely at $1.
      """
    And a file "~/.pi/agent/skills/knots/SKILL.md" containing:
      """
      ---
      name: knots
      description: Tie knots
      ---
      The rabbit goes round the tree.
      """

  Scenario: The first slash offers commands, skills and templates, and typing narrows them
    When I run ":Pi"
    And I type "/"
    Then the screen shows "/greet"
    And the screen shows "Say hello"
    And the screen shows "/review"
    And the screen shows "/skill:knots"
    When I type "kn"
    Then the screen shows "Tie knots"
    And the screen does not show "/greet"
    When I press "<BS><BS>"
    Then the screen shows "/greet"
    And the prompt is "/"

  Scenario: Anywhere else a slash is a plain character
    Given the model replies "Both."
    When I run ":Pi"
    Then Pi is idle
    When I type "this /"
    Then the screen does not show "/greet"
    When I press "<CR>/"
    Then the screen does not show "/greet"
    When I type "greet"
    And I press "<C-s>"
    Then the model was sent "this /\n/greet"
    And the screen shows "Both."

  Scenario: The chosen command, template or skill runs
    Given the model replies "Reviewed."
    And the model replies "Tied."
    When I run ":Pi"
    And I type "/gre"
    Then the screen shows "Say hello"
    When I press "<C-n> Ada<C-s>"
    Then the screen shows "Hello, Ada!"
    And the model was called 0 times
    When I type "/rev"
    Then the screen shows "Review a file"
    When I press "<C-n> cart.lua<C-s>"
    Then the model was sent "Look closely at cart.lua."
    And the screen shows "Reviewed."
    And Pi is idle
    When I run ":Pi /skill:knots a bowline"
    Then the model was sent "The rabbit goes round the tree."
    And the screen shows "Tied."

  Scenario: They run during a run too
    Given the model holds its next reply after "Work"
    And the model replies "Working on it."
    And the model replies "Reviewed."
    When I run ":Pi"
    And I press "Start<C-s>"
    Then the model is holding
    When I type "/gre"
    Then the screen shows "Say hello"
    When I press "<C-n> Ada<C-s>"
    Then the screen shows "Hello, Ada!"
    When I press "/review cart.lua<C-s>"
    Then Pi is settled
    When the model is released
    Then request 2 matches "Look closely at cart.lua."
    And the screen shows "Reviewed."
    And the model was not sent "/greet"

  Scenario: A command of Pi's terminal runs its twin or Pi's own screen, and never reaches the model
    When I run ":Pi"
    And I press "/model<C-s>"
    Then the picker offers "scripted/two"
    When I cancel the picker
    And I run ":Pi /Name Harbour"
    Then the screen shows "Harbour"
    And the Lua expression "require('pivi').descriptor().name == 'Harbour'" is true
    When I press "i/login<C-s>"
    Then the screen shows "Select authentication method"
    When I press "<Esc>"
    And Pi is idle
    And I run ":Pi /absent"
    Then the screen shows "Pi has no command /absent"
    And the model was called 0 times
