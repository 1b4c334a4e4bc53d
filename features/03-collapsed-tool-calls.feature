@goal-3
Feature: Collapsed tool calls
  A finished call is one line that gives its subject and its outcome. Below it, one that changed a file shows how.

  Boundary: The looks are told apart by sign and highlight group; how a colour scheme shows those groups is its own affair.

  Background:
    Given the editor must not ask to press ENTER
    And a file "notes.txt" containing:
      """
      apples
      pears
      """

  Scenario: A read or a command is one line, and a change shows its lines
    Given the model calls "read" with:
      """
      {"path": "notes.txt"}
      """
    And the model also calls "bash" with:
      """
      {"command": "seq 701 704"}
      """
    And the model calls "edit" with:
      """
      {"path": "notes.txt", "edits": [{"oldText": "pears", "newText": "plums\nfigs"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "new.txt", "content": "quinces\n"}
      """
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then Pi is idle
    And the screen shows:
      """
      ✓ read notes.txt · 2 lines
      ✓ bash seq 701 704 · 4 lines
      ✓ edit notes.txt · +2 -1 · 1 more line
      │ -2 pears
      │ +2 plums
      │ +3 figs
      ✓ write new.txt · 1 line
      │   1 quinces

      All done.
      """
    And the screen does not show "apples"
    And the screen does not show "702"

  Scenario: With no previews, each finished call is one line
    Given I run ":let g:pivi_previews = v:false"
    And the model calls "read" with:
      """
      {"path": "notes.txt"}
      """
    And the model also calls "bash" with:
      """
      {"command": "seq 701 704"}
      """
    And the model calls "edit" with:
      """
      {"path": "notes.txt", "edits": [{"oldText": "pears", "newText": "plums\nfigs"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "new.txt", "content": "quinces\n"}
      """
    And the model also calls "bash" with:
      """
      {"command": "seq 801 803; exit 1"}
      """
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then Pi is idle
    And the tool "bash" failed with "802"
    And the screen shows:
      """
      ✓ read notes.txt · 2 lines
      ✓ bash seq 701 704 · 4 lines
      ✓ edit notes.txt · +2 -1
      ✓ write new.txt · 1 line
      ✗ bash seq 801 803; exit 1 · exited with code 1

      All done.
      """
    And the screen does not show "apples"
    And the screen does not show "702"

  Scenario: A long command of several lines still leaves room for its outcome
    Given the model calls "bash" with:
      """
      {"command": "echo first\necho 'a second line, which goes on for far longer than this window is wide, and then some more'"}
      """
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then the screen shows:
      """
      ✓ bash echo first ↵ echo 'a second line, which goes on for far longe… · 2 lines

      All done.
      """

  Scenario: Running, done and failed look different
    Given the model calls "read" with:
      """
      {"path": "notes.txt"}
      """
    And the model also calls "read" with:
      """
      {"path": "absent.txt"}
      """
    And the model also calls "bash" with:
      """
      {"command": "mkfifo gate; cat gate"}
      """
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then the screen shows:
      """
      ✓ read notes.txt · 2 lines
      ✗ read absent.txt · ENOENT
      ● bash mkfifo gate; cat gate · running
      """
    And "✓" is highlighted as "PiviDone"
    And "✗" is highlighted as "PiviFailed"
    And "●" is highlighted as "PiviRunning"
    And the Lua expression "vim.uv.fs_stat('gate') ~= nil" is true
    And the tool "read" failed with "ENOENT"
    When I run ":call writefile(['through'], 'gate', 'S')"
    Then the screen shows "✓ bash mkfifo gate; cat gate · 1 line"
    And Pi is idle

  Scenario: The entry under the cursor is marked
    Given the model calls "read" with:
      """
      {"path": "notes.txt"}
      """
    And the model replies "First line.\nSecond line."
    When I run ":Pi ask Work"
    Then Pi is idle
    And the screen does not show "▎"
    When I go to the transcript
    And I go to the line with "read notes.txt"
    Then the screen shows "▎✓ read notes.txt"
    And "▎" is highlighted as "PiviCurrent"
    And the screen does not show "▎  First line."
    When I press "G"
    Then the screen shows:
      """
      ▎  First line.
      ▎  Second line.
      """
    And the screen does not show "▎✓"
    When I go to the prompt
    Then the screen does not show "▎"
