Feature: Settings

  Background:
    Given Pi has the extension "faulty.ts"

  Scenario: Pi's terminal starts for the first time
    When I run ":terminal pi"
    Then the file "../agent/settings.json" contains "lastChangelogVersion"

  Scenario: A change that no step names gets a diff
    Fails: - "theme": "dark"
    Fails: + "theme": "light"
    Lacks: retry
    Given a file "~/.pi/agent/settings.json" containing:
      """
      {"theme": "dark"}
      """
    When Pi is prompted with "/save {\"theme\": \"light\", \"retry\": {\"enabled\": false}}"
    Then Pi's setting "retry.enabled" changes to "false"

  Scenario: An expected change does not excuse the next
    Fails: + "theme": "dark"
    When Pi is prompted with "/save {\"theme\": \"light\"}"
    Then Pi's setting "theme" changes to "light"
    When Pi is prompted with "/save {\"theme\": \"dark\"}"

  Scenario: Nor a broken file
    Fails: no JSON object
    When Pi is prompted with "/save {\"theme\": \"light\"}"
    Then Pi's setting "theme" changes to "light"
    When Pi is prompted with "/spoil"
