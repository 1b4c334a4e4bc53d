Feature: Write a message that was made from a template

  Scenario: templates
    Given a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """
    And a file "~/.pi/agent/prompts/check.md" containing:
      """
      Sort out $@.
      Sweep the floor.
      """
    And the model replies "Swept."
    When I run ":Pi ask /check the cart"
    And the transcript contains "Swept."
    And Pi is idle
    And I run ":call system('cp -a $PIVI_E2E_SESSIONS/. /tmp/written')"
