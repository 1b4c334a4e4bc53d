@goal-27
Feature: Missing sessions
  A descriptor opens its own session or none.

  Boundary: A descriptor that was taken while its session was empty says so for good.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"

  Scenario: What is no descriptor gets a message, and not the latest session
    When I run ":lua found = require('pivi').restore(nil)"
    Then the editor reports the error "no session to restore"
    And the Lua expression "found == false" is true
    When I run ":lua require('pivi').restore({ format = 2, id = 'orchard-session' })"
    Then the editor reports the error "cannot read a descriptor of format 2"
    When I run ":lua require('pivi').restore({ format = 1, id = 'orchard' })"
    Then the editor reports the error "the session orchard is gone"
    And Pi was started 0 times
    And the screen does not show "Winston"
    When I run ":Pi resume"
    Then the screen shows "Winston"

  Scenario: A session whose file is gone is not started again
    Given the model replies "Noted."
    When I run ":Pi start errands"
    And I run ":Pi ask Remember the milk"
    And Pi is idle
    And I run ":lua saved = require('pivi').descriptor()"
    And I run ":Pi stop"
    And Pi has 0 running processes
    And I run ":lua vim.fn.writefile({ 'overwritten' }, saved.file); require('pivi').restore(saved)"
    Then the editor reports the error "is not a Pi session"
    When I run ":lua os.remove(saved.file); found = require('pivi').restore(saved)"
    Then the editor reports the error "the session errands is gone"
    And the Lua expression "found == false and not require('pivi').descriptor().empty" is true
    And Pi was started 1 time
    And the screen does not show "Winston"

  Scenario: Only a session known to be empty is reopened by its id
    When I run ":Pi start fresh"
    And Pi is idle
    And I run ":lua saved = vim.json.decode(vim.json.encode(require('pivi').descriptor()))"
    And I run ":Pi stop"
    And I run ":lua require('pivi').restore(vim.tbl_extend('force', saved, { empty = false }))"
    Then the editor reports the error "the session fresh is gone"
    And Pi was given the argument "--session-id" 0 times
    When I run ":lua require('pivi').restore(saved)"
    Then Pi was given the argument "--session-id" 1 time
    And the screen shows "idle · fresh"
    And the Lua expression "require('pivi').descriptor().id == saved.id" is true
    And the transcript does not contain "Winston"
