Feature: Explaining code

  Background:
    Given a file "swap.lua" containing:
      """
      local a, b = 1, 2
      a, b = b, a
      """
    When I run ":edit swap.lua"

  Scenario: Only the selected line is explained, for the configured audience
    Given the model replies "It swaps the two values."
    When I ask about line 2
    Then the explanation is "It swaps the two values."
    And the screen shows "Pi explains"
    And the model was sent "Explain this lua code to a beginner:\n\na, b = b, a"
    And the model was not sent "local a, b"

  Scenario: A failure of the model is reported
    Given the model fails with "no credit left"
    When I run ":%Explain"
    Then the editor reports the error "Explain: no credit left"
    And the screen does not show "Pi explains"
