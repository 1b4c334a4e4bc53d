Feature: A failed tool

  Background:
    Given Pi has the extension "faulty.ts"

  Scenario: returned wants a result that is no error
    Fails: expected the tool "crash" to return
    Given the model calls "crash" with:
      """
      {}
      """
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then the tool "crash" returned "properties"

  Scenario: No step looks at the results
    Fails: tool guard, step 6: the tool "raed" failed: Tool raed not found
    Fails: the tool "read" failed: Validation failed
    Fails: the tool "crash" failed: Cannot read properties of undefined
    Fails: at readField
    Given the model calls "raed" with:
      """
      {}
      """
    And the model also calls "read" with:
      """
      {"file": "a.txt"}
      """
    And the model also calls "crash" with:
      """
      {}
      """
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then Pi is idle

  Scenario: A step excuses only the failure that it names, in print mode too
    Fails: the tool "bash" failed: second
    Lacks: first
    Given the model calls "bash" with:
      """
      {"command": "echo first; exit 1"}
      """
    And the model also calls "bash" with:
      """
      {"command": "echo second; exit 1"}
      """
    And the model replies "Done."
    When I run ":lua vim.system({ 'pi', '-p', 'Go' })"
    Then the tool "bash" failed with "first"

  Scenario: A text in a call's arguments was sent
    Fails: not to contain "key=\"s3\""
    Given the model calls "bash" with:
      """
      {"command": "key=\"s3\""}
      """
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then the model was not sent "key=\"s3\""

  Scenario: A call that an abort cuts short may fail
    Given the model calls "give_up" with:
      """
      {"clumsily": false}
      """
    When Pi is prompted with "Go"
    Then Pi is idle

  Scenario: But not by a mistake in its code
    Fails: the tool "give_up" failed: Cannot read properties
    Given the model calls "give_up" with:
      """
      {"clumsily": true}
      """
    When Pi is prompted with "Go"
    Then Pi is idle

  Scenario: An extension's gate is asked before the sandbox's
    Given the model calls "write" with:
      """
      {"path": "/dev/null", "content": ""}
      """
    And the model replies "Done."
    When Pi is prompted with "/gate"
    And Pi is prompted with "Go"
    Then the tool "write" failed with "outside the project"

  Scenario: The sandbox's refusal does not pass for a gate's
    Fails: tool guard, step 4: the tool "write" failed: pivi-e2e:
    Given the model calls "write" with:
      """
      {"path": "/dev/null", "content": ""}
      """
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then the tool "write" failed with "outside"
