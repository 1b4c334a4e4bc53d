Feature: The sandbox is laid out as a user's machine is

  Scenario Outline: Pi finds a template in <folder>
    Given a file "<folder>/prompts/tide.md" containing:
      """
      When is high water?
      """
    And the project is trusted
    And the model replies "At six."
    When Pi is prompted with "/tide"
    Then the model was sent "When is high water?"

    Examples:
      | folder      |
      | ~/.pi/agent |
      | ../agent    |
      | .pi         |

  Scenario: An extension in CommonJS is loaded as the user's own
    Given Pi has the extension "fixtures/common.js"
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then the model was sent "Hi, from CommonJS"

  Scenario: A project that is not trusted gives Pi nothing
    Given a file ".pi/APPEND_SYSTEM.md" containing:
      """
      Mind the tide.
      """
    And the project is not trusted
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then the model was called 1 time
    And the model was not sent "Mind the tide."

  Scenario: A plugin finds new and stored sessions in Pi's default folder
    Given Pi has the stored session "fixtures/stored.jsonl"
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then the Lua expression "#vim.fn.glob('~/.pi/agent/sessions/*/*.jsonl', true, true) == 2" is true
    And the Lua expression "#vim.fn.glob('$PIVI_E2E_SESSIONS/*.jsonl', true, true) == 2" is true
    And the Lua expression "vim.env.PI_CODING_AGENT_DIR == nil and vim.env.PI_CODING_AGENT_SESSION_DIR == nil" is true

  Scenario: A save makes a backup, as in a real project
    Given a file "a.txt" containing:
      """
      apples
      """
    When I run ":set backup | edit a.txt | write"
    Then the file "a.txt~" contains "apples"

  Scenario: A subagent has the script, whichever model it names
    Given Pi has its example extension "subagent"
    And a file "~/.pi/agent/agents/scout.md" containing:
      """
      ---
      name: scout
      description: Looks around
      model: anthropic/claude-haiku-4-5
      ---
      Look around.
      """
    And the model calls "subagent" with:
      """
      {"agent": "scout", "task": "Find the harbour"}
      """
    And the model replies "It is to the north." when sent "Find the harbour"
    And the model replies "North."
    When Pi is prompted with "Where?"
    Then the tool "subagent" returned "It is to the north."

  Scenario: So has a Pi that is started by its path, with an empty environment
    Given Pi has the extension "fixtures/child.ts"
    And the model calls "child" with:
      """
      {}
      """
    And the model replies "From the child." when sent "Child?"
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then the tool "child" returned exactly:
      """
      From the child.
      """
