Feature: Steps that observe an extension, and cause what it reacts to

  Background:
    Given Pi has the extension "fixtures/observed.ts"

  Scenario Outline: All that it does is seen <where>
    Given <mode>
    When Pi is prompted with "/show"
    Then Pi notified "Shown"
    And Pi notified the warning "Shallow"
    And Pi did not notify "Aground"
    And Pi's status shows "3 fathoms"
    And Pi's widget shows "Buy rope\nMend sail"
    And an extension emitted "shown" with "say \"ahoy\""
    And no extension emitted "shown" with "\"count\":3"
    And Pi's title shows "✳ Sailing; north"
    And Pi's title does not show "Anchored"
    And Pi's editor shows "A draft"
    And Pi's editor does not show "/show"
    And Pi has the command "/show"
    And Pi does not have the command "sho"
    And Pi has the active tool "read"
    And Pi does not have the active tool "bash"
    And Pi has the entry "log" with "say \"ahoy\""
    And Pi has the entry "log" with "\"count\":2"
    And Pi does not have the entry "log" with "3"
    And Pi has the message "signal" with "Two flags"
    And Pi does not have the message "user" with ""
    And Pi's session is named "Voyage"
    And Pi's session is not named "Voy"
    And Pi logged "all is shown"
    And Pi did not log "Buy rope"
    When Pi is prompted with "/hide"
    Then Pi's status does not show "fathoms"
    And Pi's widget does not show "rope"
    When Pi is prompted with "/break"
    Then Pi reports the error "The mast broke"

    Examples:
      | where           | mode                    |
      | in RPC mode     | Pi starts               |
      | in the terminal | Pi runs in its terminal |

  Scenario: They also reach the Pi of an editor
    Given the model replies "At six."
    When I run ":Pi ask When?"
    Then Pi has the message "assistant" with "At six."
    When I run ":Pi ask /alarm"
    Then Pi notified the error "Aground"
    When Pi switches to the model "two"
    Then Pi notified "took two"
    And Pi was started 1 time

  Scenario Outline: A restart goes on in the same session, with what has been set since, <where>
    Given <mode>
    And the model replies "At six."
    When Pi is prompted with:
      """
      When does
      the tide turn? \
      """
    And Pi is prompted with "/show"
    And the environment variable "WEATHER" is "thick fog"
    And Pi has the flags "--port 'Old Harbour' --thinking low"
    And Pi is restarted
    Then Pi logged "ended by quit"
    And Pi notified "began by startup at Old Harbour in thick fog"
    And Pi's status shows "1 marks"
    And Pi's status does not show "fathoms"
    And Pi has the message "user" with "When does\nthe tide turn? \\"
    And Pi's thinking level is "low"
    When Pi is killed
    And Pi is restarted
    Then Pi's session is named "Voyage"
    When Pi quits
    Then Pi has 0 running processes
    And Pi was started 3 times

    Examples:
      | where           | mode                    |
      | in RPC mode     | Pi starts               |
      | in the terminal | Pi runs in its terminal |

  Scenario Outline: The session is moved about <where>
    Given Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 1}}
      """
    And <mode>
    And the model replies "First answer."
    And the model replies "Second answer."
    When Pi is prompted with "One"
    And Pi is prompted with "Two"
    And Pi moves in the session's tree to "First answer."
    Then Pi notified "moved"
    And Pi does not have the message "user" with "Two"
    When Pi moves in the session's tree to "Second answer."
    And Pi forks the session at "Two"
    Then Pi notified "began by fork"
    And Pi has the message "assistant" with "First answer."
    And Pi does not have the message "user" with "Two"
    Given the model replies "A summary."
    When Pi compacts the session
    Then Pi has the message "compactionSummary" with "A summary."
    When Pi reloads
    Then Pi notified "began by reload" 1 time
    When Pi starts a new session
    And I choose "No" in the picker
    Then Pi did not notify "began by new"
    When Pi starts a new session
    And I choose "Yes" in the picker
    Then Pi does not have the entry "compaction" with ""
    When Pi starts the command "/listen"
    Then Pi did not notify "The tide came"
    When Pi's extensions get the event "tide" with:
      """
      {"turns": 6}
      """
    Then Pi logged "tide {\"turns\":6}"
    And Pi notified "The tide came"
    And no extension emitted "tide" with ""

    Examples:
      | where           | mode                    |
      | in RPC mode     | Pi starts               |
      | in the terminal | Pi runs in its terminal |

  Scenario Outline: A run is steered, followed up and aborted <where>
    Given <mode>
    And the model holds its next reply after "Fir"
    And the model replies "First."
    And the model replies "Steered." when sent "Go left"
    And the model holds its next reply after "Follow"
    And the model replies "Followed up." when sent "Then rest"
    When Pi is prompted with "Go"
    And Pi is given the follow-up "Then rest"
    And Pi is steered with "Go left"
    Then Pi notified "heard Go left as steer"
    And Pi notified "heard Then rest as followUp"
    When Pi is prompted with "/work"
    Then Pi did not notify "Rested"
    When the model is released
    And Pi is aborted
    Then Pi is idle
    And Pi notified "Rested"
    And Pi has the message "assistant" with "Follow"
    And Pi does not have the message "assistant" with "Followed up."
    When Pi switches to the model "scripted/Two"
    And Pi switches to the thinking level "High"
    Then Pi's model is "two"
    And Pi's model is not "one"
    And Pi's thinking level is not "medium"
    When Pi runs the user's command "echo calm"
    Then Pi notified "the user ran echo calm"
    And Pi has the message "bashExecution" with "calm\ncalm"

    Examples:
      | where           | mode                    |
      | in RPC mode     | Pi starts               |
      | in the terminal | Pi runs in its terminal |

  Scenario: The tools of a session that an extension runs itself are seen, and kept inside the sandbox
    Given Pi has the extension "fixtures/aside.ts"
    And the model takes 1 ms to begin each reply
    And the model calls "bash" with:
      """
      {"command": "echo first"}
      """
    And the model calls "bash" with:
      """
      {"command": "echo second"}
      """
    And the model also calls "write" with:
      """
      {"path": "/dev/null", "content": ""}
      """
    And the model replies "Done."
    When Pi is prompted with "/aside Go"
    Then the newest result of "bash" contains "second"
    And the newest result of "bash" does not contain "first"
    And the tool "write" failed with "pivi-e2e: /dev/null is outside the sandbox"
    And the model was offered a tool that says "Execute a bash command"
    And Pi does not have the message "user" with "Go"
