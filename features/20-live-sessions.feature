@goal-20
Feature: Live sessions
  Several sessions run at once, each with its own Pi, transcript and draft.

  Boundary: Two sessions at a time. The exported HTML is not opened in a browser.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: One session answers while another is held
    Given the model holds its next reply after "The tide"
    And the model replies "The tide is high." when sent "About the sea"
    And the model replies "The plums are ripe." when sent "About the land"
    When I run ":Pi start sea"
    And I run ":Pi ask About the sea"
    And the screen shows "The tide"
    And I run ":Pi prompt"
    And I type "a draft at sea"
    And I run ":Pi start land"
    Then the prompt is ""
    When I run ":Pi ask About the land"
    And I run ":Pi prompt"
    And I type "a draft on land"
    Then the transcript is:
      """
      About the land

      The plums are ripe.
      """
    And Pi has 2 running processes
    And request 2 does not match "the sea"
    When I run ":Pi sessions"
    Then the picker offers exactly:
      """
      sea · running
      land · idle · active
      """
    When I choose "sea" in the picker
    And the model is released
    Then the transcript is:
      """
      About the sea

      The tide is high.
      """
    And the prompt is "a draft at sea"
    When I run ":Pi sessions land"
    Then the prompt is "a draft on land"
    When I run ":Pi stop"
    Then Pi has 1 running process
    And the screen shows "idle · sea"
    And the prompt is "a draft at sea"
    When I run ":Pi sessions land"
    Then the editor reports the error "no live session is named land"

  Scenario: Closing windows ends no session, and leaving Neovim ends all
    When I run ":Pi start sea"
    And I run ":Pi start land"
    And Pi is idle
    And I go to the transcript
    And I run ":quit"
    Then the screen does not show "land"
    And Pi has 2 running processes
    When I run ":Pi"
    Then the screen shows "idle · land"
    And Pi was started 2 times
    When I run ":qall"
    Then Pi has 0 running processes

  Scenario: Settings show in the status, and Pi's global settings stay as they are
    Given Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 12}}
      """
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And the model replies "Noted."
    And the model holds its next reply
    And the model replies "Apples were discussed."
    When I run ":Pi resume"
    And I run ":Pi model two"
    Then the screen shows "idle · scripted/two · medium"
    When I run ":Pi thinking"
    And I choose "high" in the picker
    Then the screen shows "idle · scripted/two · high"
    When I run ":Pi name 100% cider"
    Then the screen shows "idle · 100% cider · scripted/two"
    When I run ":Pi export out.html"
    Then the file "out.html" contains "<!DOCTYPE html>"
    When I run ":Pi ask A long question, which is there so that the turns before it can be compacted."
    And Pi is idle
    And I run ":Pi compact"
    Then the screen shows "compacting · 100% cider"
    When the model is released
    Then the screen shows "idle · 100% cider"
    And the transcript contains "Apples were discussed."
    When I run ":Pi new"
    Then the transcript is:
      """
      """
    And the screen does not show "cider"
    And the Lua expression "require('pivi').status().tokens == 0" is true
    And the Lua expression "require('pivi').descriptor().id ~= 'orchard-session'" is true
    And Pi was started 1 time
    And the Lua expression "vim.fn.readfile(vim.env.HOME .. '/.pi/agent/settings.json')[1]" equals:
      """
      {"compaction": {"keepRecentTokens": 12}}
      """

  Scenario: What would harm a run or a file is refused
    Given a file "notes.txt" containing:
      """
      mine
      """
    And the model holds its next reply
    And the model replies "Done."
    When I run ":Pi ask Work"
    And the model is holding
    And I run ":Pi new"
    Then the screen shows "no new session during a run"
    When I run ":Pi compact"
    Then the screen shows "no compaction during a run"
    When I run ":Pi thinking loud"
    Then the editor reports the error "this model's levels: off"
    When I run ":Pi export notes.txt"
    Then the editor reports the error "notes.txt exists and is not HTML"
    And the file "notes.txt" is:
      """
      mine
      """
    When the model is released
    Then the transcript contains "Done."
