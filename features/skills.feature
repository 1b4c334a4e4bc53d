Feature: A skill or a template shows as it was typed
  The model gets all of it. The user sees the command, with the expansion folded below.

  Boundary: A template that was sent from Pi's terminal, or by an older pivi, shows as its expansion.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "~/.pi/agent/skills/tidy/SKILL.md" containing:
      """
      ---
      name: tidy
      description: Tidy code
      ---
      Sort the imports.
      Sweep the floor.
      """
    And a file "~/.pi/agent/prompts/check.md" containing:
      """
      Sort out $@.
      Sweep the floor.
      """
    And a file "cart.txt" containing:
      """
      apples
      """

  Scenario Outline: <typed> is so in the transcript, after a restart, in the tree and in a fork
    Given the model replies "Done."
    When I run ":Pi ask <typed>"
    Then the model was sent "Sweep the floor."
    And the model was not sent "piviTyped"
    And the screen shows "❯ <typed>"
    And the screen shows "+ <fold> · 2 lines"
    And the transcript contains "Sweep the floor."
    And the screen does not show "Sweep the floor."
    When the editor is restarted
    And I run ":Pi resume"
    Then the screen shows "❯ <typed>"
    And the screen shows "+ <fold> · 2 lines"
    And the screen does not show "Sweep the floor."
    When I run ":Pi tree"
    Then the screen shows "● <typed>  ◀ here"
    When I press "q"
    And I run ":Pi fork"
    Then the picker offers exactly:
      """
      <typed>
      """
    When I choose "<typed>" in the picker
    Then the prompt is "<typed>"

    Examples:
      | typed                       | fold           |
      | /skill:tidy the cart module | skill tidy     |
      | /skill:tidy                 | skill tidy     |
      | /skill:tidy only @cart.txt  | skill tidy     |
      | /check the cart             | template check |

  Scenario: Pending ones show as typed, and come back so on an abort
    Given the model holds its next reply after "Work"
    And the model replies "Working."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi steer /skill:tidy only @cart.txt"
    And Pi is settled
    And I run ":Pi follow-up /check the cart"
    And Pi is settled
    Then the screen shows "/skill:tidy only @cart.txt"
    And the screen shows "/check the cart"
    When I run ":Pi abort"
    Then the prompt is "/skill:tidy only @cart.txt\n\n/check the cart"

  Scenario: Each message from the queue keeps its own command, also after one was dropped
    Given the model holds its next reply after "Work"
    And the model replies "Working."
    And the model replies "One."
    And the model replies "Two."
    And the model replies "Three."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi steer /check nothing"
    And Pi is settled
    And I run ":Pi clear"
    And Pi is settled
    And I run ":Pi follow-up /check last"
    And I run ":Pi steer /skill:tidy first"
    And I run ":Pi steer /check second"
    And Pi is settled
    And the model is released
    Then the transcript contains "/skill:tidy first\nskill tidy"
    And the transcript contains "/check second\ntemplate check · 2 lines\nSort out second."
    And the transcript contains "/check last\ntemplate check · 2 lines\nSort out last."
    And Pi is idle

  Scenario: Help takes a skill with no argument, though the view follows it
    Given the model replies "Done."
    When I run ":Pi help /skill:tidy"
    Then the model was sent "Sweep the floor."
    And the screen shows "+ skill tidy · 2 lines"
    And the screen shows "Your view"

  Scenario: An input that another extension takes gives its name to no other message
    Given a file "~/.pi/agent/extensions/eat.ts" containing:
      """
      export default (pi) => pi.on("input", ({ text }) => (text.includes("EAT") ? { action: "handled" } : undefined));
      """
    And the model holds its next reply
    And the model replies "One."
    And the model replies "Two."
    And the model replies "Three."
    And the model replies "Four."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi follow-up /check alpha"
    And I run ":Pi follow-up /check EAT"
    And I run ":Pi follow-up /check beta"
    And I run ":Pi follow-up /skill:tidy gamma"
    And Pi is settled
    And the model is released
    Then the screen shows "Four."
    And the screen shows "❯ /check beta"
    And the screen shows "❯ /skill:tidy gamma"
    And the session file does not contain "EAT"
