Feature: The network guard and stand-in services

  Background:
    Given Pi has the extension "fixtures/fetcher.ts"

  Scenario: An attempt is stopped, until the address is allowed
    Given the model calls "fetch" with:
      """
      {"host": "http://other.localhost", "paths": ["/"]}
      """
    And the model replies "No luck."
    When Pi is prompted with "Fetch"
    Then Pi tried to reach "other.localhost"
    And the tool "fetch" returned "ECONNREFUSED; own server: 0"
    And Pi is idle
    Given Pi may reach "other.localhost"
    And the model calls "fetch" with:
      """
      {"host": "http://other.localhost", "paths": ["/"]}
      """
    And the model replies "There."
    When Pi is prompted with "Again"
    Then the tool "fetch" returned "200 own server; own server: 1"

  Scenario: A stand-in answers in the place of a service
    Given the service at "https://api.example.localhost:*" answers "POST /v1/items" with status 503:
      """
      busy
      """
    And the service at "https://api.example.localhost:*" answers "POST /v1/items" with:
      """
      {"id": 7}
      """
    And the model calls "fetch" with:
      """
      {"host": "https://api.example.localhost", "paths": ["/v1/items", "/v1/items?try=2", "/v1/items"]}
      """
    And the model replies "Stored."
    When Pi is prompted with "Store"
    Then the tool "fetch" returned "503 busy, 200 {\"id\": 7}, 200 {\"id\": 7}; own server: 0"
    And the service at "https://api.example.localhost:*" was called 3 times
    And the service at "https://api.example.localhost:*" was sent "POST /v1/items?try=2"
    And the service at "https://api.example.localhost:*" was sent "authorization: Bearer key"
    And the service at "https://api.example.localhost:*" was not sent "pears"
