@goal-6
Feature: Shell output
  A command's output shows as it comes, whether the model ran it or the user.

  Boundary: The whole of a cut output is in a temporary file of Pi's. Once that is gone, only its end can be shown.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: The model's command shows its output while it runs
    Given the model calls "bash" with:
      """
      {"command": "mkfifo gate; seq 701 720; cat gate"}
      """
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then the screen shows "● bash mkfifo gate; seq 701 720; cat gate · running"
    And the screen shows "│ 720"
    When I run ":call writefile(['through'], 'gate', 'S')"
    Then the screen shows "cat gate · 21 lines"
    And the screen shows "All done."
    And the screen does not show "│ 720"

  Scenario: A progress bar shows its last state, and a long line takes one row
    Given a file "fetch.sh" containing:
      """
      seq 701 720
      seq -s, 2000
      printf 'at %s%%\r' 10 20 30; echo
      seq -s, 3000 | tr -d '\n'
      mkfifo gate; cat gate
      """
    And the model calls "bash" with:
      """
      {"command": "sh fetch.sh"}
      """
    When I run ":Pi ask Work"
    Then the screen shows:
      """
      ● bash sh fetch.sh · running · 17 more lines
      │ 718
      │ 719
      │ 720
      │ 1,2,3,4,
      │ at 30%
      2999,3000
      """
    When I run ":Pi abort"
    Then the tool "bash" failed with "aborted"

  Scenario: The user's command shows its output while it runs, and can be stopped
    When I run ":Pi bash mkfifo gate; echo $$ > pid; seq 701 703; cat gate"
    Then the screen shows "cat gate · running"
    And the screen shows "│ 703"
    And the Lua expression "require('pivi').status().running" is true
    When I run ":Pi abort-bash"
    Then the screen shows "cat gate · aborted"
    And the screen shows "│ 703"
    And the Lua expression "vim.uv.kill(tonumber(vim.fn.readfile('pid')[1]), 0) == nil" is true

  Scenario Outline: A long output of the <whose> is cut, says so, and opens whole, also after a restore
    Given the model calls "bash" with:
      """
      {"command": "<model's command>"}
      """
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then the screen shows "All done."
    And Pi is idle
    When I run "<then>"
    Then the screen shows "seq -f row%g. 3000 · output cut, see :Pi output"
    And the transcript contains "row3000."
    And the transcript does not contain "row1."
    When I run ":Pi output"
    Then the cursor is on a line with "row1."
    And the Lua expression "vim.fn.line('$') == 3000 and vim.fn.getline('$') == 'row3000.'" is true
    When I press "q"
    And I run ":Pi stop"
    Then Pi has 0 running processes
    When I run ":Pi resume"
    Then the screen shows "seq -f row%g. 3000 · output cut, see :Pi output"
    When I run ":Pi output"
    Then the cursor is on a line with "row1."
    And the Lua expression "vim.fn.line('$') == 3000 and vim.fn.getline('$') == 'row3000.'" is true

    Examples:
      | whose | model's command    | then                        |
      | model | seq -f row%g. 3000 | :Pi                         |
      | user  | true               | :Pi bash seq -f row%g. 3000 |

  Scenario: The model sees the output of a command with one mark, and not of one with two
    Given the model replies "Seen."
    When I run ":Pi"
    And I press "!printf 'told%s' fruit<C-s>"
    And Pi is idle
    And I press "!!printf 'kept%s' fruit<C-s>"
    And the screen shows "keptfruit"
    And Pi is idle
    And I press "Well?<C-s>"
    Then the model was sent "toldfruit"
    And the model was not sent "keptfruit"

  Scenario: A buffer follows what the user's command does to its file
    Given a file "a.txt" containing:
      """
      apples
      """
    When I run ":edit a.txt"
    And I run ":Pi bash echo pears >> a.txt"
    Then the buffer "a.txt" contains "apples\npears"

  Scenario: A draft that starts with a Markdown image is a message, not a command
    Given the model replies "A chart."
    When I run ":Pi"
    And I type "![chart](chart.svg) is what?"
    And I press "<C-s>"
    Then the screen shows "A chart."
    And the model was sent "![chart](chart.svg) is what?"

  Scenario: A command during a run is refused, and kept
    Given the model holds its next reply
    And the model replies "All done."
    When I run ":Pi ask Work"
    Then the model is holding
    When I run ":Pi bash touch made"
    Then the screen shows "no shell command during a run"
    And the prompt is "!touch made"
    When the model is released
    Then Pi is idle
    And the file "made" does not exist
    When I go to the prompt
    And I press "<CR>"
    Then the screen shows "✓ $ touch made · no output"

  Scenario: A prompt during a command is refused, and kept
    When I run ":Pi bash mkfifo gate; seq 701 703; cat gate"
    Then the screen shows "│ 703"
    When I run ":Pi ask Are you there?"
    Then the screen shows "a shell command is running"
    And the prompt is "Are you there?"
    When I run ":Pi abort-bash"
    Then the screen shows "aborted"
    And the model was called 0 times
