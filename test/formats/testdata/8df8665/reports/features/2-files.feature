@goal-2
Feature: Files

  @quick
  Scenario: A file is written
    Given a file "a.txt" containing:
      """
      apples
      """
    Then the file "a.txt" contains "apples"

  Scenario: No file is there
    Then the file "a.txt" does not exist
