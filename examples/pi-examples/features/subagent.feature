Feature: subagent
  A tool that hands tasks to other Pis. Each is a real process, and plays the same script.

  Background:
    Given Pi has its example extension "subagent"
    And Pi has the model "anthropic/small"
    And a file "~/.pi/agent/agents/scout.md" containing:
      """
      ---
      name: scout
      description: Looks around
      tools: read, ls
      model: small
      ---
      You are a scout.
      """
    And a file "~/.pi/agent/agents/worker.md" containing:
      """
      ---
      name: worker
      description: Does the work
      ---
      You are a worker.
      """

  Scenario: An agent has its own model, prompt and tools, and its work shows as it goes
    Given Pi runs in its terminal
    And the editor is 80 columns by 40 rows
    And a file "tide.txt" containing:
      """
      six
      """
    And the model calls "subagent" with:
      """
      {"agent": "scout", "task": "Find the tide"}
      """
    And the model's next reply uses 1000 input and 10 output tokens
    And the model "anthropic/small" calls "read" with:
      """
      {"path": "tide.txt"}
      """
    And the model holds its next reply
    And the model's next reply uses 500 input and 5 output tokens
    And the model "anthropic/small" replies "It turns at six."
    And the model replies "The scout says six."
    When Pi is prompted with "A secret errand"
    Then the screen shows:
      """
      ⏳ scout (user) [running]
      → read tide.txt
      """
    When the model is released
    Then the tool "subagent" returned "It turns at six."
    And the screen shows "2 turns ↑1.5k ↓15 ctx:505 small"
    And request 2 offers exactly the tools "read ls"
    And the model "anthropic/small" was sent "You are a scout."
    And the model "anthropic/small" was not sent "A secret errand"
    When I press "<C-o>"
    Then the screen shows:
      """
      ─── Task ───
      Find the tide
      """

  Scenario: An agent with no model of its own has the session's, and works where it is told to
    Given a file "docs/tide.txt" containing:
      """
      six
      """
    And the model calls "subagent" with:
      """
      {"agent": "worker", "task": "Read it", "cwd": "docs"}
      """
    And the model "two" calls "read" with:
      """
      {"path": "tide.txt"}
      """
    And the model "two" replies "Read."
    And the model replies "Done."
    When Pi switches to the model "two"
    And Pi is prompted with "Go"
    Then the tool "read" returned "six"
    And the model "two" was called 4 times

  Scenario: Tasks run side by side, and one may fail
    Given Pi runs in its terminal
    And the editor is 80 columns by 40 rows
    And the model calls "subagent" with:
      """
      {"tasks": [{"agent": "scout", "task": "Look north"}, {"agent": "worker", "task": "Dig south"}]}
      """
    And the model "anthropic/small" fails with "Out of quota"
    And the model replies "Dug." when sent "Dig south"
    And the model replies "Half done." when sent "Split up"
    When Pi is prompted with "Split up"
    Then the tool "subagent" failed with "Parallel: 1/2 succeeded"
    And Pi has the message "toolResult" with "### [worker] completed\n\nDug."
    And the screen shows "◐ parallel 1/2 tasks"
    And the screen shows "─── scout ✗"
    When I press "<C-o>"
    Then the screen shows "Error: Out of quota"

  Scenario: A chain passes each answer on, and comes from a prompt template
    Given Pi runs in its terminal
    And the editor is 80 columns by 40 rows
    And the model calls "subagent" when sent "find all code relevant to: tides" with:
      """
      {"chain": [{"agent": "scout", "task": "Look"}, {"agent": "worker", "task": "Use this: {previous}"}]}
      """
    And the model "anthropic/small" replies "A tide table."
    And the model replies "Used." when sent "Use this: A tide table."
    And the model replies "All done."
    When Pi is prompted with "/scout-and-plan tides"
    Then the tool "subagent" returned "Used."
    And the screen shows "✓ chain 2/2 steps"
    And the screen shows "─── Step 2: worker ✓"
    When I press "<C-o>"
    Then the screen shows "Task: Use this: A tide table."

  Scenario Outline: It refuses <what>
    Given the model calls "subagent" with:
      """
      <arguments>
      """
    And the model replies "I see."
    When Pi is prompted with "Go"
    Then the tool "subagent" failed with "<reason>"
    And the model was called 2 times

    Examples:
      | what               | arguments                                                                     | reason                           |
      | a call with no mode | {}                                                                            | Provide exactly one mode         |
      | an unknown agent   | {"agent": "cook", "task": "Cook"}                                             | Unknown agent: \"cook\"          |
      | a broken chain     | {"chain": [{"agent": "cook", "task": "a"}, {"agent": "worker", "task": "b"}]} | Chain stopped at step 1 (cook)   |
      | a missing folder   | {"agent": "worker", "task": "a", "cwd": "nowhere"}                            | Failed to spawn subagent         |

  Scenario: It refuses more than eight tasks
    Given the model calls "subagent" with:
      """
      {"tasks": [
        {"agent": "worker", "task": "1"}, {"agent": "worker", "task": "2"}, {"agent": "worker", "task": "3"},
        {"agent": "worker", "task": "4"}, {"agent": "worker", "task": "5"}, {"agent": "worker", "task": "6"},
        {"agent": "worker", "task": "7"}, {"agent": "worker", "task": "8"}, {"agent": "worker", "task": "9"}
      ]}
      """
    And the model replies "I see."
    When Pi is prompted with "Go"
    Then the tool "subagent" failed with "Too many parallel tasks (9)"

  Scenario: A long answer is cut for the model
    Given the model calls "subagent" with:
      """
      {"agent": "worker", "task": "Count"}
      """
    And the model calls "bash" with:
      """
      {"command": "seq 1500"}
      """
    And the model takes "numbers" from the result of "bash" with "(?s)(.+)"
    And the model replies "{{numbers}}{{numbers}}"
    And the model replies "That was long."
    When Pi is prompted with "Go"
    Then the tool "subagent" returned "bytes omitted. Full output preserved in tool details."

  Scenario: An abort ends the agent
    Given the model calls "subagent" with:
      """
      {"agent": "scout", "task": "Look"}
      """
    And the model holds its next reply
    And the model "anthropic/small" replies "Never heard."
    When Pi is prompted with "Go"
    And the model is holding
    And Pi is aborted
    Then the tool "subagent" failed with "Subagent was aborted"
    And Pi is idle

  Rule: An agent from the project needs the user's word

    Background:
      Given a file ".pi/agents/local.md" containing:
        """
        ---
        name: local
        description: Comes with the repository
        ---
        """
      And the model calls "subagent" with:
        """
        {"agent": "local", "task": "Look", "agentScope": "both"}
        """

    Scenario Outline: The user of an untrusted project says <answer>
      Given the project is not trusted
      And a file ".pi/settings.json" containing:
        """
        {}
        """
      And the model replies "Looked."
      And <then>
      When Pi is prompted with "Go"
      And I answer the dialog "Run project-local agents?" with "<answer>"
      Then the tool "subagent" returned "<result>"

      Examples:
        | answer | then                      | result                            |
        | Yes    | the model replies "Done." | Looked.                           |
        | No     | Pi is settled             | project-local agents not approved |

    Scenario: A trusted project is not asked about
      Given the project is trusted
      And the model replies "Looked."
      And the model replies "Done."
      When Pi is prompted with "Go"
      Then the tool "subagent" returned "Looked."
