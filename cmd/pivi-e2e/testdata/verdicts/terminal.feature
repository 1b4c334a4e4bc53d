Feature: The guards hold in Pi's terminal

  Background:
    Given Pi has the extension "faulty.ts"
    And Pi runs in its terminal

  Scenario: Faults that Pi lives through
    Fails: handler guard, step 5: Pi reported an error of the extension command:log-and-throw
    Fails: no kiln was named
    Fails: faulty.ts in the shortcut ctrl+shift+k: Cannot read
    Fails: handler guard, step 7: Pi had an error in the renderer of the message note
    Fails: Pi had an error in renderResult of the tool smudge: out of ink
    Fails: tool guard, step 8: the tool "crash" failed
    Fails: script guard, step 8: the model was called with no reply
    Fails: tail -f /dev/null
    Fails: + "theme"
    Lacks: exit guard
    Given the model calls "smudge" with:
      """
      {}
      """
    And the model also calls "crash" with:
      """
      {}
      """
    When Pi is prompted with "/log-and-throw"
    And I press "<C-S-k>"
    And Pi is prompted with "/draw-badly"
    And Pi is prompted with "Go"
    And Pi is idle
    And Pi is prompted with "/leak"
    And Pi is prompted with "/save {\"theme\": \"light\"}"

  Scenario: A crash ends the wait for the screen
    Fails: the Pi in the terminal has ended
    Fails: exit guard, step 3
    Fails: at readField
    When Pi is prompted with "/reject"
    Then the screen shows "never"

  Scenario: A crash ends any other wait too
    Fails: the Pi in the terminal has ended
    Lacks: after 15s
    When Pi is prompted with "/reject"
    Then the file "never" exists

  Scenario: An extension shuts Pi down unasked
    Fails: exited with code 0
    When Pi is prompted with "/shut-down"

  Scenario: A step expects that
    When Pi is prompted with "/shut-down"
    Then Pi exits with code 0

  Scenario: Pi fails as it quits
    Fails: exited with code 4
    When Pi is prompted with "/fail-later"

  Scenario: A run is left at its dialogs
    Given the model replies "Done."
    When Pi is prompted with "/ask-later"
    And Pi is prompted with "Go"

  Scenario: Pi does not quit
    Fails: cleanup guard
    When Pi is prompted with "/stay"

  Scenario: An extension does not load
    Fails: Failed to load extension
    Given a file "~/.pi/agent/extensions/broken.ts" containing:
      """
      export default (
      """
    When Pi is prompted with "Go"

  Scenario: An extension does not load again
    Fails: broken.ts in loading
    When Pi starts
    And a file "~/.pi/agent/extensions/broken.ts" containing:
      """
      export default (
      """
    And Pi reloads

  Scenario: A prompt would go into a dialog
    Fails: a dialog or a component has the keys
    Fails: Still open: the picker or dialog "Light the kiln?\nIt takes an hour."
    Fails: Notices: warning: the kiln is cold
    When Pi is prompted with "/ask"
    And Pi is prompted with "Go"

  Scenario: A variable and flags never reach Pi
    Fails: the environment variable "A", as Pi was already running
    Fails: the flags ["--x"], as Pi was already running
    Fails: the flag --model, as it names no scripted model
    Given Pi has the flags "--model sonnet"
    When Pi starts
    And the environment variable "A" is "b"
    And Pi has the flags "--x"
