@goal-3
Feature: Guards

  Scenario: An error breaks a guard
    Given the editor is 30 columns by 6 rows
    When I run ":echoerr 'kaputt ü'"
    Then the screen shows "kaputt"
