Feature: Commands and input

  Background:
    Given Pi runs in the place under test

  Scenario: bookmark labels the last answer
    Given Pi has its example extension "bookmark"
    And the model replies "At six."
    When Pi is prompted with "When?"
    Then Pi is idle
    When Pi is prompted with "/bookmark tide"
    Then the screen shows "Bookmarked as: tide"
    And Pi has the entry "label" with "tide"

  Scenario: dynamic-resources brings a prompt template and a skill
    Given Pi has its example extension "dynamic-resources"
    And the model replies "A small project."
    When Pi is prompted with "/dynamic"
    Then the model was sent "Summarize the current repository structure"
    And Pi has the command "skill:dynamic-resources"

  Scenario: event-bus hears its own event
    Given Pi has its example extension "event-bus"
    When Pi is prompted with "/emit Land ahoy"
    Then the screen shows "Event from /emit command: Land ahoy"

  Scenario: file-trigger starts a run when its file is written
    Given Pi has its example extension "file-trigger"
    And Pi has the extension "fixtures/own-trigger.ts"
    And the shell command "touch trigger.txt" is run
    And the model replies "Running them."
    When Pi starts
    And the shell command "echo Run the tests >> trigger.txt" is run
    Then the screen shows "External trigger: Run the tests"
    And the screen shows "Running them."

  Scenario: inline-bash puts a command's output into the prompt
    Given Pi has its example extension "inline-bash"
    And the model replies "So it is."
    When Pi is prompted with "The answer is !{echo $((6 * 7))}"
    Then the model was sent "The answer is 42"
    And the screen shows "Expanded 1 inline command(s)"

  Scenario: input-transform rewrites one prompt, and answers another itself
    Given Pi has its example extension "input-transform"
    And the model replies "The moon."
    When Pi is prompted with "ping"
    Then the screen shows "pong"
    When Pi is prompted with "?quick Why tides?"
    Then the model was sent "Respond briefly in 1-2 sentences: Why tides?"
    And the model was called 1 time

  Scenario: input-transform-streaming adds the diff to a prompt about changes
    Given Pi has its example extension "input-transform-streaming"
    And a file "tide.txt" containing:
      """
      six
      """
    And the project is a git repository
    And a file "tide.txt" containing:
      """
      seven
      """
    And the model replies "One line."
    When Pi is prompted with "Review my changes"
    Then the model was sent "tide.txt | 2 +-"

  Scenario: pirate changes the system prompt
    Given Pi has its example extension "pirate"
    And the model replies "Ahoy."
    When Pi is prompted with "/pirate"
    Then the screen shows "Arrr! Pirate mode enabled!"
    When Pi is prompted with "Hi"
    Then the model was sent "PIRATE MODE"

  Scenario: reload-runtime loads what is new
    Given Pi has its example extension "reload-runtime"
    And the model replies "At six."
    When Pi starts
    Given a file "~/.pi/agent/prompts/tides.md" containing:
      """
      List the tides.
      """
    When Pi is prompted with "/reload-runtime"
    And Pi is prompted with "/tides"
    Then the model was sent "List the tides."
    And the screen shows "At six."

  Scenario: send-user-message asks in the user's name, and queues a follow-up
    Given Pi has its example extension "send-user-message"
    And the model holds its next reply
    And the model replies "At six."
    And the model replies "At noon."
    When Pi is prompted with "/ask When is high tide?"
    And the model is holding
    And Pi is prompted with "/followup And low tide?"
    Then the screen shows "Follow-up queued"
    When the model is released
    Then the model was sent "And low tide?"
    And the screen shows "At noon."

  Scenario: session-name names the session
    Given Pi has its example extension "session-name"
    When Pi is prompted with "/session-name Harbour hours"
    Then the screen shows "Session named: Harbour hours"
    When Pi is prompted with "/session-name"
    Then the screen shows "Session: Harbour hours"
    And Pi's session is named "Harbour hours"
