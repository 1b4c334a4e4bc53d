Feature: The session and its model

  Background:
    Given Pi runs in the place under test

  Scenario: auto-commit-on-exit commits as Pi quits
    Given Pi has its example extension "auto-commit-on-exit"
    And the project is a git repository
    And a file "tide.txt" containing:
      """
      six
      """
    And the model replies "Added the tide."
    When Pi is prompted with "Note it"
    Then Pi is idle
    When Pi quits
    Then the shell command "git log --oneline" prints "[pi] Added the tide."

  Scenario: claude-rules tells the model of the project's rules
    Given Pi has its example extension "claude-rules"
    And a file ".claude/rules/testing.md" containing:
      """
      Test everything.
      """
    And the model replies "Hello."
    When Pi starts
    Then the screen shows "Found 1 rule(s)"
    When Pi is prompted with "Hi"
    Then the model was sent "- .claude/rules/testing.md"

  Scenario: custom-compaction has another model write the summary
    Given Pi has its example extension "custom-compaction"
    And Pi has the model "google/gemini-2.5-flash"
    And Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 1}}
      """
    And the model replies "At six."
    And the model "google/gemini-2.5-flash" replies "We spoke of tides."
    And the model replies "Full."
    When Pi is prompted with "When is high tide?"
    Then Pi is idle
    When Pi is prompted with "/compact"
    Then Pi is idle
    When Pi is prompted with "And the moon?"
    Then request 3 matches "We spoke of tides"

  Scenario: trigger-compact compacts on its command
    Given Pi has its example extension "trigger-compact"
    And Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 1}}
      """
    And the model replies "At six."
    And the model replies "We spoke of tides."
    When Pi is prompted with "When is high tide?"
    Then Pi is idle
    When Pi is prompted with "/trigger-compact"
    Then the screen shows "Compaction completed"
    And Pi has the entry "compaction" with "We spoke of tides."

  Scenario: git-merge-and-resolve hands a merge's conflicts to the model
    Given Pi has its example extension "git-merge-and-resolve"
    And a file "tide.txt" containing:
      """
      six
      """
    And the project is a git repository
    And the shell command "git switch -c theirs && echo seven > tide.txt && git commit -am Seven && git switch main" is run
    And the shell command "echo eight > tide.txt && git commit -am Eight && ! git merge theirs" is run
    And the model replies "Hello."
    And the model calls "bash" when sent "Resolve these conflicts." with:
      """
      {"command": "echo nine > tide.txt && git commit -am Nine"}
      """
    And the model replies "Resolved."
    When Pi is prompted with "Hi"
    Then the screen shows "tide.txt:1-5 (ours 2, theirs 4)"
    And the screen shows "Resolved."

  Scenario: prompt-customizer adds advice on the active tools
    Given Pi has its example extension "prompt-customizer"
    And the model replies "Hello."
    When Pi is prompted with "Hi"
    Then the model was sent "Use `read` for file contents"

  Scenario: provider-payload logs what goes over the wire
    Given Pi has its example extension "provider-payload"
    And the model is served in OpenAI's format
    And the shell command "mkdir .pi" is run
    And the model replies "Hello."
    When Pi is prompted with "When is high tide?"
    Then the file ".pi/provider-payload.log" contains "When is high tide?"
    And the file ".pi/provider-payload.log" contains "[200]"

  Scenario: shutdown-command ends Pi from a tool
    Given Pi has its example extension "shutdown-command"
    And the model calls "finish_and_exit" with:
      """
      {}
      """
    And the model replies "Goodbye."
    When Pi is prompted with "Finish"
    Then Pi exits with code 0

  Scenario: jev-router plans with one model, and goes on with another after an edit
    Given Pi has its example extension "jev-router"
    And Pi has the model "openai-codex/gpt-5.6-terra"
    And Pi has the model "openai-codex/gpt-5.6-luna"
    And the model "openai-codex/gpt-5.6-terra" calls "write" with:
      """
      {"path": "tide.txt", "content": "six"}
      """
    And the model "openai-codex/gpt-5.6-luna" replies "Written by Luna."
    When Pi is prompted with "/model jev/auto"
    And Pi is prompted with "Note the tide"
    Then the screen shows "Written by Luna."

  Scenario: custom-provider-anthropic answers through its own client
    Given Pi has its example extension "custom-provider-anthropic"
    And the environment variable "CUSTOM_ANTHROPIC_API_KEY" is "harbour-key"
    And the model is served in Anthropic's format
    And Pi has the model "custom-anthropic/claude-sonnet-4-5"
    And the model "custom-anthropic/claude-sonnet-4-5" replies "At six."
    When Pi is prompted with "/model custom-anthropic/claude-sonnet-4-5"
    And Pi is prompted with "When?"
    Then the screen shows "At six."
    And the header "x-api-key" of request 1 is "harbour-key"

  Scenario: custom-provider-gitlab-duo trades its token, and answers through the gateway
    Given Pi has its example extension "custom-provider-gitlab-duo"
    And the environment variable "GITLAB_TOKEN" is "harbour-key"
    And the model is served in Anthropic's format
    And Pi has the model "gitlab-duo/claude-sonnet-4-6"
    And the service at "https://gitlab.com" answers "POST /api/v4/ai/third_party_agents/direct_access" with:
      """
      {"token": "direct-key", "headers": {}}
      """
    And the service at "https://cloud.gitlab.com" answers "POST /ai/v1/proxy/anthropic/v1/messages" with:
      """
      HTTP/1.1 200 OK
      Content-Type: text/event-stream

      event: message_start
      data: {"type": "message_start", "message": {"id": "m", "usage": {"input_tokens": 1, "output_tokens": 1}}}

      event: content_block_start
      data: {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "At six."}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 0}

      event: message_delta
      data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}}

      event: message_stop
      data: {"type": "message_stop"}

      : end
      """
    When Pi is prompted with "/model gitlab-duo/claude-sonnet-4-6"
    And Pi is prompted with "When?"
    Then the screen shows "At six."
    And the service at "https://cloud.gitlab.com" was sent "Bearer direct-key"
