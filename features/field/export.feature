Feature: An export has the format of its name

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"

  Scenario: JSONL is the session's branch, and opens as a session
    When I run ":Pi resume"
    And I run ":Pi /export "my notes/out.JSONL""
    Then the screen shows "exported to my notes/out.JSONL"
    And the Lua expression "vim.json.decode(vim.fn.readfile('my notes/out.JSONL')[1]).type == 'session'" is true
    When I run ":Pi stop"
    And I run ":Pi resume my notes/out.JSONL"
    Then the transcript contains "Winston ripens last."
    And the model was called 0 times

  Scenario: It replaces neither other data nor a stored session
    Given a file "data.jsonl" containing:
      """
      {"mine": true}
      """
    When I run ":Pi resume"
    And I run ":Pi export data.jsonl"
    Then the editor reports the error "data.jsonl exists and is not a session"
    When I run ":execute 'Pi export' $PIVI_E2E_SESSIONS .. '/orchard.jsonl'"
    Then the editor reports the error "is a stored session"
    And the file "data.jsonl" contains "mine"

  Scenario: Nor a stored session that is not open
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    When I run ":Pi resume orchard"
    And I run ":execute 'Pi export' $PIVI_E2E_SESSIONS .. '/harbour.jsonl'"
    Then the editor reports the error "is a stored session"
    And the stored session "fixtures/sessions/harbour.jsonl" is unchanged
