Feature: Renderers of tools, messages and entries

  Background:
    Given Pi runs in the place under test

  @sample
  Scenario: message-renderer draws its message, also in a restored history
    Given Pi has its example extension "message-renderer"
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then Pi is idle
    When Pi is prompted with "/status warn Shallow water"
    Then the screen shows "[WARN] Shallow water"
    When Pi is restarted
    Then the screen shows "[WARN] Shallow water"

  @sample
  Scenario: entry-renderer draws an entry that the model never sees, also in a restored history
    Given Pi has its example extension "entry-renderer"
    And the model replies "Hello."
    When Pi is prompted with "/status-card All aboard"
    Then the screen shows "[status] All aboard"
    When Pi is prompted with "Hi"
    Then the model was not sent "All aboard"
    When Pi is restarted
    Then the screen shows "[status] All aboard"

  Scenario: debug-provider draws a count of the provider's events
    Given Pi has its example extension "debug-provider"
    And the model is served in Anthropic's format
    And the model replies "Hello."
    When Pi is prompted with "/debug-provider on"
    And Pi is prompted with "Hi"
    Then the screen shows "[provider debug] scripted/one (anthropic-messages)"
    And the screen shows "to view events)"

  @sample
  Scenario: built-in-tool-renderer redraws Pi's own tools, also in a restored history
    Given Pi has its example extension "built-in-tool-renderer"
    And a file "tide.txt" containing:
      """
      six
      noon
      """
    And the model calls "read" with:
      """
      {"path": "tide.txt", "limit": 9}
      """
    And the model calls "edit" with:
      """
      {"path": "tide.txt", "edits": [{"oldText": "six", "newText": "seven"}]}
      """
    And the model replies "Moved."
    When Pi is prompted with "Move the tide"
    Then the screen shows:
      """
      read tide.txt (limit=9)
      3 lines
      """
    And the screen shows "+1 / -1"
    And Pi is idle
    When Pi is restarted
    Then the screen shows "read tide.txt (limit=9)"
    And the screen shows "+1 / -1"

  Scenario: minimal-mode draws calls without their output
    Given Pi has its example extension "minimal-mode"
    And a file "docs/a.txt" containing:
      """
      apples
      """
    And a file "docs/b.txt" containing:
      """
      pears
      """
    And the model calls "bash" with:
      """
      {"command": "cat docs/a.txt", "timeout": 9}
      """
    And the model calls "ls" with:
      """
      {"path": "docs"}
      """
    And the model replies "Seen."
    When Pi is prompted with "Look"
    Then the screen shows "$ cat docs/a.txt (timeout 9s)"
    And the screen shows "→ 2 entries"
    And the screen does not show "apples"

  Scenario: structured-output ends the run with a drawn result
    Given Pi has its example extension "structured-output"
    And the model calls "structured_output" with:
      """
      {"headline": "Tides", "summary": "Two a day.", "actionItems": ["Sort them", "Print them"]}
      """
    When Pi is prompted with "Report"
    Then the screen shows:
      """
      1. Sort them
      2. Print them
      """
    And the model was called 1 time

  Scenario: truncated-tool cuts a long result, and says so
    Given Pi has its example extension "truncated-tool"
    And the shell command "seq -f 'tide %g' 2500 > tides.txt" is run
    And the model calls "rg" with:
      """
      {"pattern": "tide", "path": "tides.txt"}
      """
    And the model replies "Many."
    When Pi is prompted with "Search"
    Then the screen shows "rg \"tide\" in tides.txt"
    And the screen shows "2500 matches (truncated)"
    And the tool "rg" returned "showing 2000 of 2500 lines"

  Scenario: subagent draws another Pi's work as it goes
    Given Pi has its example extension "subagent"
    And Pi has the model "anthropic/small"
    And a file "~/.pi/agent/agents/scout.md" containing:
      """
      ---
      name: scout
      description: Looks around
      tools: read
      model: small
      ---
      You are a scout.
      """
    And a file "tide.txt" containing:
      """
      six
      """
    And the model calls "subagent" with:
      """
      {"agent": "scout", "task": "Find the tide"}
      """
    And the model "anthropic/small" calls "read" with:
      """
      {"path": "tide.txt"}
      """
    And the model holds its next reply
    And the model "anthropic/small" replies "It turns at six."
    And the model replies "The scout is back."
    When Pi is prompted with "Send the scout"
    Then the model is holding
    And the screen shows:
      """
      scout (user) [running]
      → read tide.txt
      """
    When the model is released
    Then the screen shows "✓ scout (user)"
    And the screen shows "It turns at six."
    And the screen does not show "[running]"
