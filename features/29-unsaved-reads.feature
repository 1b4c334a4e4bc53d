@goal-29
Feature: Unsaved reads
  Pi reads what is in the editor. The model is told where the user is, in a way that keeps a provider's cache.

  Boundary: The shell sees the disk, and the note says so. The cache is judged by the requests, not by a provider.

  Background:
    Given the editor must not ask to press ENTER
    And a file "a.txt" containing:
      """
      apples
      pears
      """
    And a file "b.txt" containing:
      """
      only on disk
      """

  Scenario: A read sees a loaded buffer's current text, and the disk for any other file
    Given the model calls "read" with:
      """
      {"path": "a.txt", "offset": 2}
      """
    And the model also calls "read" with:
      """
      {"path": "b.txt"}
      """
    And the model also calls "read" with:
      """
      {"path": "never saved.txt"}
      """
    And the model also calls "read" with:
      """
      {"path": "opened only.txt"}
      """
    And the model replies "Read."
    When I run ":edit never\ saved.txt"
    And I press "ia first draft<Esc>"
    And I run ":edit opened\ only.txt"
    And I run ":edit a.txt"
    And I press "Goquinces, unsaved<Esc>"
    And I run ":Pi ask Read"
    Then the tool "read" returned "pears\nquinces, unsaved\n"
    And the tool "read" returned "only on disk"
    And the tool "read" returned "a first draft"
    And the tool "read" failed with "ENOENT"
    And the model was not sent "apples"
    And the file "a.txt" is:
      """
      apples
      pears
      """
    And the Lua expression "vim.fn.bufexists('b.txt') == 0" is true

  Scenario: The model is told only what is new, and every note stays where it was
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "echo first"}
      """
    And the model calls "nvim_lua" with:
      """
      {"code": "vim.fn.cursor(1, 3) return 'second'"}
      """
    And the model replies "Done."
    And the model replies "Saved, then."
    When I run ":edit a.txt"
    And I press "2G3|"
    And I run ":Pi"
    And I type "Where am I?"
    And I press "<C-s>"
    And the model is holding
    And I press "<Esc>1<C-w>w"
    And I run ":edit b.txt"
    And I press "A, and typed<Esc>0"
    And the model is released
    Then request 1 matches "(?s)Where am I\?.*Current file: a.txt, cursor at line 2, column 3\nUnsaved buffers: none"
    And request 2 matches "Current file: b.txt, cursor at line 1, column 1\nUnsaved buffers.*\n- b.txt\n</editor>$"
    And request 3 matches "second.?$"
    And request 1 does not match "(?s)Current file.*Where am I"
    When Pi is idle
    And I run ":write"
    And I run ":Pi ask And now?"
    Then request 4 matches "And now\?\n<editor>\n.*\nCurrent file: b.txt, cursor at line 1, column 3\nUnsaved buffers: none\n</editor>$"
    And every request begins with the one before
    And the transcript does not contain "Current file"

  Scenario: A note during a run is no turn of the user's, and a retry keeps it
    Given Pi has the settings:
      """
      {"retry": {"baseDelayMs": 1}}
      """
    And Pi has the extension "fixtures/last-role.ts"
    And the model calls "nvim_open" with:
      """
      {"path": "a.txt", "line": 2}
      """
    And the model holds its next reply
    And the model fails with "overloaded"
    And the model replies "There."
    When I run ":Pi ask Show me"
    And the model is holding
    And I run ":edit b.txt"
    And the model is released
    Then request 2 matches "Current file: a.txt, cursor at line 2"
    And request 3 matches "Current file: b.txt.*\n</editor>$"
    And every request begins with the one before
    And the file "roles.txt" contains "custom toolResult custom"

  Scenario: The notes last through a restart and a resume, and are no message of the session
    Given the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model replies "One."
    And the model replies "Two."
    And the model replies "Three."
    And the model replies "Four."
    When I run ":edit a.txt"
    And I run ":Pi ask First"
    And Pi is idle
    And I run ":Pi restart"
    And I run ":Pi ask Second"
    Then request 3 matches "One\.\nSecond$"
    When Pi is idle
    And the editor is restarted
    And I run ":edit b.txt"
    And I run ":Pi resume"
    And I run ":Pi ask Third"
    Then request 4 matches "Third\n<editor>\n.*\nCurrent file: b.txt, .*\n</editor>$"
    And every request begins with the one before
    And the transcript does not contain "Current file"
    When I run ":lua file = require('pivi').descriptor().file"
    And I run ":Pi stop"
    And Pi has 0 running processes
    And I run ":lua vim.system({ 'pi', '-p', '--session', file, 'Fourth' })"
    Then request 5 matches "(?s)First.*Three\.\nFourth$"
    And request 5 does not match "Current file"

  Scenario: After a compaction the model is told anew
    Given Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 1}}
      """
    And the model calls "bash" with:
      """
      {"command": "true"}
      """
    And the model replies "One."
    And the model replies "A summary."
    And the model replies "Two."
    When I run ":edit a.txt"
    And I run ":Pi ask First"
    And Pi is idle
    And I run ":Pi compact"
    And Pi is idle
    And I run ":Pi ask Second"
    Then request 3 does not match "Current file"
    And request 4 matches "Second\n<editor>\n.*\nCurrent file: a.txt, .*\nUnsaved buffers: none\n</editor>$"
    And every request begins with the one before

  Scenario: The note is bounded
    Given the model replies "Done."
    When I run Lua:
      """
      for number = 1, 300 do
        local buf = vim.fn.bufadd(("a-rather-long-name-é-%03d.txt"):format(number))
        vim.fn.bufload(buf)
        vim.api.nvim_buf_set_lines(buf, 0, -1, true, { "unsaved" })
      end
      """
    And I run ":Pi ask Go"
    Then request 1 matches "(?s)<editor>.*name-é-001.*- and 2\d\d more\n</editor>$"
    And request 1 does not match "(?s)<editor>.{1000}.{993}"

  Scenario: A binary file is refused, and a buffer follows its file
    Given the model calls "bash" with:
      """
      {"command": "printf 'ab\\000cd' > data.bin; echo replaced > a.txt"}
      """
    And the model calls "read" with:
      """
      {"path": "data.bin"}
      """
    And the model also calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Read"
    Then the tool "read" failed with "data.bin is a binary file"
    And the tool "read" returned "replaced"
    And the buffer "a.txt" contains "replaced"
