@steps
Feature: Named models, usage, and values from a tool's result

  Scenario: A full context makes Pi compact, and an extension has another provider's model summarise
    Given Pi has its example extension "custom-compaction"
    And Pi has the model "google/gemini-2.5-flash"
    And Pi has the model "one" with a context of 2000 tokens
    And the model "one" costs "2.50" dollars for a million input tokens and "10" for output
    And Pi has the settings:
      """
      {"compaction": {"reserveTokens": 100, "keepRecentTokens": 1}}
      """
    And the model "google/gemini-2.5-flash" replies:
      """
      They spoke of fruit.
      """
    And the model's next reply uses 1000 input and 100 output tokens
    And the model replies "Apples."
    And the model's next reply uses 10 input, 20 output, 1800 cache read and 71 cache write tokens
    And the model replies "Pears."
    When Pi is prompted with "Name a fruit."
    Then Pi is idle
    And the model "google/gemini-2.5-flash" was called 0 times
    And the session file contains "\"total\":0.0035"
    When Pi is prompted with "Another."
    Then the model "google/gemini-2.5-flash" was sent "Apples."
    And the model "one" was called 2 times
    And the model "one" was not sent "conversation summarizer"
    And the session file contains "They spoke of fruit."
    And the session file contains "\"tokensBefore\":1901"

  Scenario: Sub-agents side by side, on a model that their flag names with no provider
    Given Pi has its example extension "subagent"
    And Pi has the model "anthropic/claude-haiku-4-5"
    And a file "../agent/agents/scout.md" containing:
      """
      ---
      name: scout
      description: Looks around
      model: claude-haiku-4-5
      ---
      Look around.
      """
    And the model "one" calls "subagent" with:
      """
      {"tasks": [{"agent": "scout", "task": "Count"}, {"agent": "scout", "task": "Rest"}]}
      """
    And the model "one" replies "Both are back."
    And the model calls "bash" when sent "Task: Count" with:
      """
      {"command": "echo $((6 * 7)) sheep"}
      """
    And the model replies "Rested." when sent "Task: Rest"
    And the model takes "flock" from the result of "bash" with "(\d+) sheep"
    And the model replies "There are {{flock}}." when sent "Task: Count"
    When Pi is prompted with "Send two."
    Then the model "one" was sent "There are 42."
    And the model "one" was sent "Rested."
    And the model "anthropic/claude-haiku-4-5" was called 3 times

  Scenario: Values in a call's strings and as a bare number, under a hold
    Given a file "a.txt" containing:
      """
      line 2 is to say "c:\d" $1
      second
      third
      """
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model takes "line" from the result of "read" with "line (\d)"
    And the model takes "words" from the result of "read" with "say (.*)"
    And the model holds its next reply after "{{words}}"
    And the model calls "write" with:
      """
      {"path": "b.txt", "content": "{{words}} {{other}}"}
      """
    And the model also calls "read" with:
      """
      {"path": "a.txt", "offset": {{line}}, "limit": 1}
      """
    And the model replies "Done."
    When Pi is prompted with "Go."
    Then the model is holding
    And the file "b.txt" does not exist
    When the model is released
    Then the file "b.txt" is:
      """
      "c:\d" $1 {{other}}
      """
    And request 3 matches "\"offset\":2,"
    And Pi is idle

  Scenario: An extension lists models, calls one itself, and routes to them, after a reload
    Given Pi has the extension "fixtures/models.ts"
    And Pi has the model "acme/org/small:free"
    And Pi has the model "big"
    And Pi has the settings:
      """
      {"defaultProvider": "router", "defaultModel": "auto", "retry": {"baseDelayMs": 1}}
      """
    And the model "two" replies "The second choice."
    And the model "big" fails with "overloaded"
    And the model "acme/org/small:free" replies "Noted."
    When Pi is prompted with "/again"
    And Pi is idle
    And Pi is prompted with "/survey"
    Then the model "acme/org/small:free" was sent "Listed: scripted/one scripted/two scripted/big acme/org/small:free router/auto."
    When Pi is prompted with "Hi"
    Then the session file contains "The second choice."
