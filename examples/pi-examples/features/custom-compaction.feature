Feature: custom-compaction
  Another, cheaper model writes the summary.

  Background:
    Given Pi has its example extension "custom-compaction"
    And Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 1, "reserveTokens": 1000}}
      """
    And the model replies "At six."
    And the model replies "At noon."

  Rule: With the other model

    Background:
      Given Pi has the model "google/gemini-2.5-flash"
      And Pi has the model "one" with a context of 10000 tokens
      When Pi is prompted with "When is high tide?"
      And Pi is prompted with "When is low tide?"

    Scenario: Its summary takes the conversation's place, and goes into the next summary
      Given the model "google/gemini-2.5-flash" replies "We spoke of tides."
      When Pi compacts the session
      Then Pi notified "summarizing 3 messages"
      And the model "google/gemini-2.5-flash" was sent "[User]: When is high tide?"
      And Pi has the message "compactionSummary" with "We spoke of tides."
      And Pi does not have the message "user" with "high tide"
      Given the model replies "Full."
      And the model "google/gemini-2.5-flash" replies "Tides, and the moon."
      When Pi is prompted with "And the moon?"
      And Pi compacts the session
      Then request 5 matches "Previous session summary for context:\nWe spoke of tides\."

    Scenario: A full context sets it off
      Given the model's next reply uses 9500 input and 10 output tokens
      And the model replies "A long story."
      And the model "google/gemini-2.5-flash" replies "We spoke of tides."
      When Pi is prompted with "Tell me all"
      Then Pi notified "(9,510 tokens) with gemini-2.5-flash"
      And Pi has the entry "compaction" with "We spoke of tides."

    Scenario Outline: Pi's own summary stands in when the other model <outcome>
      Given the model "google/gemini-2.5-flash" <reply>
      And the model replies "Pi's own summary."
      And the model replies "Of the last turn."
      When Pi compacts the session
      Then Pi notified the warning "Compaction summary was empty"
      And Pi has the entry "compaction" with "Pi's own summary."

      Examples:
        | outcome      | reply                    |
        | says nothing | replies " "              |
        | fails        | fails with "Out of quota" |

    Scenario: An abort leaves the conversation whole, with no warning
      Given the model holds its next reply
      And the model "google/gemini-2.5-flash" replies "Never heard."
      When Pi compacts the session
      And Pi is aborted
      Then Pi does not have the entry "compaction" with ""
      And Pi has the message "user" with "When is high tide?"
      And Pi did not notify "was empty"

  Rule: Without it

    Scenario Outline: A user gets Pi's own summary if <reason>
      Given Pi has the model "<only model>"
      And the model replies "Pi's own summary."
      And the model replies "Of the last turn."
      When Pi is prompted with "When is high tide?"
      And Pi is prompted with "When is low tide?"
      And Pi compacts the session
      Then Pi notified the warning "<warning>"
      And Pi has the entry "compaction" with "Pi's own summary."

      Examples:
        | reason                    | only model   | warning                     |
        | its provider has no key   | one          | summary was empty           |
        | its provider has no Flash | google/other | Could not find Gemini Flash |
