Feature: An abort takes back only what came before it

  Scenario: A steer, an abort and a prompt are sent before Pi has answered any
    Given the model holds its next reply after "Working"
    And the model replies "Working on it."
    And the model replies "Heard you." when sent "Right after"
    When I run ":Pi ask Start"
    And I press "<Cmd>Pi ask Turn left<CR><Cmd>Pi abort<CR><Cmd>Pi ask Right after<CR>"
    Then the screen shows "Heard you."
    And the prompt is "Turn left"
