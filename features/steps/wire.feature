@steps
Feature: The script over HTTP, through Pi's own provider code

  Background:
    Given Pi has the extension "fixtures/gateway.ts"

  Scenario Outline: A whole run, and then each fault, in <format> format
    Given the model is served in <format> format
    And Pi has the settings:
      """
      {"retry": {"baseDelayMs": 1, "maxRetries": 9}}
      """
    And a file "a.txt" containing:
      """
      ticket 4711
      """
    And the model thinks "Look first."
    And the model holds its next reply after "a.t"
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model also calls "bash" with:
      """
      {"command": "echo \"hi\""}
      """
    And the model takes "ticket" from the result of "read" with "ticket (\d+)"
    And the model's next reply uses 10 input, 20 output, 900 cache read and 70 cache write tokens
    And the model replies "It is {{ticket}} 🍐." when sent "[hidden]"
    When Pi is prompted with "My password is hunter2."
    And the model is released
    Then the session file contains "It is 4711 🍐."
    And the session file contains "\"input\":10,\"output\":20,\"cacheRead\":900,\"cacheWrite\":70"
    And the model was not sent "hunter2"
    And the model was sent "echo \"hi\""
    And request 2 matches "Look first"
    And request 1 offers exactly the tools "read bash edit write"
    And the header "X-Team" of request 1 is "blue"
    And the header "<key>" of request 1 contains "scripted-key"
    And request 1 has no header "x-acme"
    And the field "top_p" of request 1 is "0.50"
    And the field "<list>.-1" of request 1 contains "[hidden]"
    And the field "<list>" of request 2 does not contain "hunter2"
    And request 1 has no field "temperature"

    Given the model fails with status 429 and retry-after 0
    And the model fails with status 500
    And the model is cut off after "Half a sen"
    And the model fails with "overloaded"
    And the model fails with "No such thing."
    When Pi is prompted with "Again."
    Then the model was called 7 times
    And the session file contains "status 429, wait 0"
    And the session file contains "Internal Server Error"
    And the session file contains "Half a sen"
    And the session file contains "No such thing."
    And every request begins with the one before

    Given the model stalls after "Let me th"
    When Pi is prompted with "Once more."
    And the model is holding
    And Pi is prompted with "/stop"
    Then Pi is idle
    And the session file contains "Let me th"

    Examples:
      | format             | key           | list     |
      | Anthropic's        | x-api-key     | messages |
      | OpenAI's           | authorization | messages |
      | OpenAI's Responses | authorization | input    |

  Scenario: An extension's own provider keeps its key, headers and traits, after a reload and in a child
    Given the model is served in OpenAI's format
    And Pi has the model "acme/chat"
    And Pi has the settings:
      """
      {"defaultProvider": "acme", "defaultModel": "chat"}
      """
    And the model's next reply uses 7 input and 1 output tokens
    And the model "acme/chat" calls "bash" with:
      """
      {"command": "pi -p --model two Hello </dev/null"}
      """
    And the model holds its next reply
    And the model "two" replies "From the child."
    And the model stalls
    When Pi is prompted with "/again"
    And Pi is idle
    And Pi is prompted with "Hi"
    And the model is released
    Then the model "acme/chat" was sent "From the child."
    And the header "authorization" of request 1 is "Bearer acme-key"
    And the header "authorization" of request 2 does not contain "acme"
    And the header "x-acme" of request 1 is "yes"
    And the field "max_completion_tokens" of request 1 is "777"
    And the session file contains "\"total\":7"
    And the model is holding

  Scenario: Pi's provider code obeys retry-after
    Given the model is served in Anthropic's format
    And Pi has the settings:
      """
      {"retry": {"enabled": false, "provider": {"maxRetries": 2}}}
      """
    And the model fails with status 503 and retry-after 0
    And the model fails with status 429 and retry-after 120
    When Pi is prompted with "Hi"
    Then the session file contains "Server requested 120s retry delay"
