@goal-10
Feature: Folding changes nothing
  Folds hide text that is still there, and they stay as the user left them.

  Boundary: Each window has its own folds. A window that opens later starts from those of one other.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 80 columns by 50 rows
    And the model calls "bash" with:
      """
      {"command": "seq 701 703"}
      """

  Scenario: Folded results can be yanked and searched, and folding changes neither buffer nor file
    Given the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "All done."
    And the session file contains "All done."
    When I note Pi's input and session files
    And I go to the transcript
    And I run ":let g:tick = b:changedtick"
    And I go to the line with "seq 701"
    And I press "yy"
    Then the screen does not show "702"
    And the Lua expression "vim.fn.getreg('0') == 'bash seq 701 703 · 3 lines\\n701\\n702\\n703\\n'" is true
    When I press "gg/^702<CR>"
    Then the screen shows "│ 702"
    And the cursor is on a line with "702"
    When I press "zczRzMzazazM"
    Then the screen does not show "│ 702"
    And the Lua expression "vim.b.changedtick == vim.g.tick" is true
    And the transcript is:
      """
      Count

      bash seq 701 703 · 3 lines
      701
      702
      703

      All done.
      """
    And the session files are unchanged

  Scenario: A fold that is opened the moment it arrives, and just before its window closes, stays open
    Given the model thinks "musing 1"
    And the model replies "All done."
    When I run ":Pi"
    And Pi is idle
    And I go to the transcript
    And I run Lua:
      """
      vim.cmd("Pi ask Count")
      -- Nothing is redrawn during this wait.
      vim.wait(60000, function() return vim.fn.getline("$") == "All done." end)
      vim.fn.search("^Thinking")
      vim.cmd("normal zoq")
      """
    And I run ":Pi"
    Then the screen shows "│ musing 1"

  Scenario: An opened fold stays open through a stream, a closed panel and a restart
    Given the model also calls "bash" with:
      """
      {"command": "seq 801 803"}
      """
    And the model holds its next reply after "musing 1\nmusing 2"
    And the model thinks "musing 1\nmusing 2\nmusing 3\nmusing 4"
    And the model calls "bash" with:
      """
      {"command": "seq 901 903"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "Thinking · 2 lines"
    When I go to the transcript
    And I go to the line with "seq 701"
    And I press "zoGzoq"
    Then the screen does not show "seq 701"
    When I run ":Pi"
    Then the screen shows "│ 702"
    And the screen shows "│ musing 2"
    When the model is released
    Then the screen shows "All done."
    And the screen shows "│ 702"
    And the screen shows "│ musing 4"
    And the screen does not show "802"
    And the screen does not show "902"
    When I run ":Pi restart"
    Then Pi was started 2 times
    And the screen shows "│ 702"
    And the screen shows "│ musing 4"
    And the screen does not show "802"

  Scenario: Parallel calls that end out of order keep their own folds while the user types
    Given the model also calls "bash" with:
      """
      {"command": "mkfifo a; seq 801 810; cat a"}
      """
    And the model also calls "bash" with:
      """
      {"command": "mkfifo b; seq 901 910; cat b"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "│ 810"
    And the screen shows "│ 910"
    When I go to the transcript
    And I go to the line with "mkfifo a"
    And I press "zoi"
    And I type "half a"
    And I press "<Cmd>call writefile(['end of b'], 'b', 'S')<CR>"
    Then the screen shows "cat b · 11 lines"
    When I press "<Cmd>call writefile(['end of a'], 'a', 'S')<CR>"
    Then the screen shows:
      """
      ✓ bash seq 701 703 · 3 lines
      ✓ bash mkfifo a; seq 801 810; cat a · 11 lines
      │ 801
      """
    And the screen shows:
      """
      │ end of a
      ✓ bash mkfifo b; seq 901 910; cat b · 11 lines

      All done.
      """
    When I type " thought"
    Then the prompt is "half a thought"

  @default-options
  Scenario: Two windows keep their own folds
    Given the model also calls "bash" with:
      """
      {"command": "mkfifo a; seq 801 810; cat a"}
      """
    And the model replies "All done."
    When I run ":Pi ask Count"
    Then the screen shows "│ 810"
    When I go to the transcript
    And I go to the line with "seq 701"
    And I press "zo<C-w>v"
    Then the screen shows "│ 702                                  │ │ 702"
    When I go to the line with "mkfifo a"
    And I press "zo"
    And I run ":call writefile(['end of a'], 'a', 'S')"
    Then the screen shows "All done."
    And Pi is idle
    And the Lua expression "vim.tbl_map(function(win) return vim.fn.win_execute(win, 'echon foldclosed(3) foldclosed(7)') end, { vim.fn.win_getid(), vim.fn.win_getid(vim.fn.winnr('l')) })" equals:
      """
      { "-1-1", "-17" }
      """

  Scenario: After zR new entries come open, and after zM closed, whatever 'foldlevelstart' is
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "seq 801 803"}
      """
    And the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "seq 901 903"}
      """
    And the model replies "All done."
    When I run ":set foldlevelstart=99"
    And I run ":Pi ask Count"
    Then the model is holding
    When I go to the transcript
    And I press "q"
    And I run ":Pi"
    Then the screen shows "✓ bash seq 701 703"
    And the screen does not show "702"
    When I go to the transcript
    And I press "zR"
    And the model is released
    Then the screen shows "✓ bash seq 801 803"
    And the screen shows "│ 802"
    When I press "zM"
    And the model is released
    Then the screen shows "All done."
    And the screen does not show "802"
    And the screen does not show "902"
