Feature: One pass and two failures

  Scenario: All is well
    Then the file "a" does not exist

  Scenario: A step fails
    When I run Lua:
      """
      error("out of cheese")
      """

  Scenario: A guard is broken
    Given the model replies "Never asked for."
