@goal-29
Feature: Unsaved reads
  Pi reads what is in the editor, and each model call is told where the user is.

  Boundary: Of Pi's own tools for looking, only read sees unsaved text; grep and the shell see the disk, and the note says so.

  Background:
    Given a file "a.txt" containing:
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
    And the tool "read" returned "ENOENT"
    And the model was not sent "apples"
    And the file "a.txt" is:
      """
      apples
      pears
      """
    And the Lua expression "vim.fn.bufexists('b.txt') == 0" is true

  Scenario: Each model call gets a fresh note, which is neither stored nor in the system prompt
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "true"}
      """
    And the model replies "Done."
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
    And request 2 does not match "Current file: a.txt"
    And request 1 does not match "(?s)Current file.*Where am I"
    And the session file contains "Done."
    And the session file does not contain "Current file"
    And the transcript does not contain "Current file"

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
    Then the tool "read" returned "data.bin is a binary file"
    And the tool "read" returned "replaced"
    And the buffer "a.txt" contains "replaced"
