@goal-4
Feature: Later

  Scenario: The run is interrupted
    When I run ":call system('touch /tmp/written/interrupt')"
    Then the screen shows "never"

  Scenario: This one is skipped
    Then the file "a.txt" does not exist
