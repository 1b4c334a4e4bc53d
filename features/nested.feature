@nested
Feature: Nested calls
  A call that a tool makes shows below that tool's call, as it runs and in a restored history.

  Boundary: Pi stores no result of a nested call, so a restored one has no output and no diff.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 100 columns by 50 rows
    And Pi has the extension "fixtures/delegate.ts"
    And Pi has the settings:
      """
      {"defaultTools": ["+codemode"]}
      """
    And a file "a.txt" containing:
      """
      one
      two
      """

  Scenario: A script's calls look and open as any other, and a restored one shows only what was stored
    Given the model calls "codemode" with:
      """
      {"code": "await tools.read({path: 'a.txt'}); await tools.edit({path: 'a.txt', edits: [{oldText: 'two', newText: 'TWO'}]}); await tools.read({path: 'gone.txt'}).catch(() => {})"}
      """
    And the model replies "Finished."
    When I run ":Pi ask Go"
    And Pi is idle
    Then the screen shows:
      """
      ✓ codemode
      ✓ ↳ read a.txt · 2 lines
      ✓ ↳ edit a.txt · +1 -1
      │   -2 two
      │   +2 TWO
      ✗ ↳ read gone.txt · ENOENT
      """
    When I go to the transcript
    And I press "gg2]tzo"
    Then the screen shows:
      """
      ✓ ↳ read a.txt · 2 lines
      │     1 one
      │     2 two
      """
    When I press "]tK"
    Then the screen shows "edits[1].newText: TWO"
    When I press "q<CR>"
    Then the cursor is on a line with "TWO"
    And the Lua expression "vim.fn.expand('%:t') == 'a.txt'" is true
    When I run ":Pi trail"
    Then the Lua expression "#vim.fn.getqflist() == 1" is true
    When the editor is restarted
    And I run ":Pi resume"
    Then the screen shows:
      """
      ✓ codemode
      ✓ ↳ read a.txt · result not stored
      ✓ ↳ edit a.txt · result not stored
      ✗ ↳ read gone.txt · ENOENT
      """
    When I go to the transcript
    And I press "gg3]tgd"
    Then the screen shows "no diff in this entry"

  Scenario: Calls go below their own parent while two run side by side, at any depth
    Given the model calls "delegate" with:
      """
      {"job": "first", "calls": [["bash", {"command": "until [ -e go ]; do sleep 0.05; done"}], ["delegate", {"job": "inner", "calls": [["bash", {"command": "echo deep"}]]}]]}
      """
    And the model also calls "delegate" with:
      """
      {"job": "second", "calls": [["read", {"path": "a.txt"}]]}
      """
    And the model replies "Finished."
    When I run ":Pi ask Go"
    Then the screen shows:
      """
      ● delegate first · running
      ● ↳ bash until
      ✓ delegate second · delegated
      ✓ ↳ read a.txt · 2 lines
      """
    When I go to the transcript
    And I go to the line with "read a.txt"
    And I press "zo"
    And the shell command "touch go" is run
    And Pi is idle
    Then the screen shows:
      """
      ✓ delegate first · delegated
      ✓ ↳ bash until
      ✓ ↳ delegate inner · delegated
      ✓   ↳ bash echo deep · 1 line
      ✓ delegate second · delegated
      ✓ ↳ read a.txt · 2 lines
      │     1 one
      """
    And the cursor is on a line with "read a.txt"
    When I run ":Pi restart"
    Then the screen shows:
      """
      ✓ ↳ delegate inner · result not stored
      ✓   ↳ bash echo deep · result not stored
      ✓ delegate second · delegated
      """

  Scenario: An abort ends the nested call that runs
    Given the model calls "delegate" with:
      """
      {"job": "wait", "calls": [["bash", {"command": "echo begun; tail -f /dev/null"}]]}
      """
    When I run ":Pi ask Go"
    Then the screen shows "│   begun"
    When I run ":Pi abort"
    And Pi is idle
    Then the screen shows "✗ ↳ bash echo begun; tail -f /dev/null · aborted"
    And the screen does not show "●"

  Scenario: A script that runs out of time takes its review away, and what the user typed stays
    Given the model calls "codemode" with:
      """
      {"code": "// @options: {\"timeout_ms\": 5000}\nawait tools.edit({path: 'a.txt', edits: [{oldText: 'one', newText: 'ONE'}]})"}
      """
    And the model replies "Too slow."
    When I run ":edit a.txt"
    And I run ":Pi review on"
    And I run ":Pi ask Go"
    Then the screen shows "ga accept"
    When I press "Gomine<Esc>"
    Then the screen shows "ga accept"
    And the tool "codemode" failed with "timed out"
    And Pi is idle
    And the screen shows "✗ ↳ edit a.txt"
    And the screen does not show "ga accept"
    And the screen does not show "review a.txt"
    And the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'one two mine' and vim.bo.modified" is true
    And the Lua expression "vim.fn.maparg('ga', 'n') == ''" is true
    And the file "a.txt" is:
      """
      one
      two
      """
