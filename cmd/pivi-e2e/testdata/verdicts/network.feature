Feature: The network

  Scenario: An extension swallows a stopped attempt, and misses a stand-in's route
    Fails: network guard, step 6: stopped an attempt to reach other.localhost:
    Fails: /private): by pid
    Fails: fetcher.ts:
    Fails: no answer fits "POST /v2"; its routes are ["POST /v1"]
    Fails: answer 1 to "POST /v1" was never asked for
    Given Pi has the extension "../../../../features/steps/fixtures/fetcher.ts"
    And the service at "http://api.localhost:*" answers "POST /v1" with:
      """
      {}
      """
    And the model calls "fetch" with:
      """
      {"host": "http://other.localhost", "paths": ["/private"]}
      """
    And the model also calls "fetch" with:
      """
      {"host": "http://api.localhost", "paths": ["/v2"]}
      """
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then the tool "fetch" returned "ECONNREFUSED; own server: 0"
