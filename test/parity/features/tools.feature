Feature: Tools

  Background:
    Given Pi runs in the place under test

  Scenario: bash-spawn-hook gives each command a profile and a variable
    Given Pi has its example extension "bash-spawn-hook"
    And a file "~/.profile" containing:
      """
      SEA=Baltic
      """
    And the model calls "bash" with:
      """
      {"command": "echo $SEA $PI_SPAWN_HOOK"}
      """
    And the model replies "Seen."
    When Pi is prompted with "Look"
    Then the tool "bash" returned "Baltic 1"

  Scenario: dynamic-tools adds a tool on a command
    Given Pi has its example extension "dynamic-tools"
    And the model calls "shout" with:
      """
      {"message": "Ahoy"}
      """
    And the model replies "Shouted."
    When Pi is prompted with "/add-echo-tool shout"
    Then the screen shows "Registered dynamic tool: shout"
    When Pi is prompted with "Shout"
    Then the tool "shout" returned "[shout] Ahoy"

  Scenario: hello greets
    Given Pi has its example extension "hello"
    And the model calls "hello" with:
      """
      {"name": "Kestrel"}
      """
    And the model replies "Greeted."
    When Pi is prompted with "Greet me"
    Then the tool "hello" returned "Hello, Kestrel!"
    And the screen shows "Greeted."

  Scenario: protected-paths blocks a write
    Given Pi has its example extension "protected-paths"
    And the model calls "write" with:
      """
      {"path": ".env", "content": "KEY=1"}
      """
    And the model replies "I may not."
    When Pi is prompted with "Store the key"
    Then the tool "write" failed with "is protected"
    And the screen shows "Blocked write to protected path: .env"
    And the file ".env" does not exist

  Scenario: ssh reads a file on the other machine
    Given Pi has its example extension "ssh"
    And Pi has the flags "--ssh pilot@harbour:/srv"
    And a program "ssh" that prints "The remote tide"
    And the model calls "read" with:
      """
      {"path": "tide.txt"}
      """
    And the model replies "Read."
    When Pi is prompted with "Read it"
    Then the tool "read" returned "The remote tide"
    And the program "ssh" was called with "pilot@harbour cat \"/srv/tide.txt\""
    And the screen shows "SSH: pilot@harbour:/srv"

  Scenario: tool-override keeps a secret from read, and logs the try
    Given Pi has its example extension "tool-override"
    And a file ".env" containing:
      """
      KEY=hunter2
      """
    And the model calls "read" with:
      """
      {"path": ".env"}
      """
    And the model replies "I may not."
    When Pi is prompted with "Read the key"
    Then the tool "read" returned "Access denied"
    And the model was not sent "hunter2"
    When Pi is prompted with "/read-log"
    Then the screen shows "BLOCKED:"

  Scenario: with-deps uses a package of its own
    Given Pi has its example extension "with-deps"
    And the model calls "parse_duration" with:
      """
      {"duration": "2h"}
      """
    And the model replies "Parsed."
    When Pi is prompted with "How long?"
    Then the tool "parse_duration" returned "2h = 7200000 milliseconds"
