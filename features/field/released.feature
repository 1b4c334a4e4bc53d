Feature: What commit 8df8665 stored still opens
  That commit wrote the files in fixtures/released. Only their folder and the session's system prompt were taken out.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Its record of changes rewinds line ends and an encoding, and the rewind can be undone
    Given Pi has the stored session "../fixtures/released/session.jsonl"
    And the project is a copy of "../fixtures/released"
    When I run Lua:
      """
      local id = vim.json.decode(vim.fn.readfile("session.jsonl")[1]).id
      local folder = vim.fn.stdpath("state") .. "/pivi/changes"
      local record = vim.fn.readblob("changes.jsonl"):gsub("/project", vim.fn.getcwd())
      vim.fn.mkdir(folder, "p")
      vim.fn.writefile(vim.split(record, "\n"), ("%s/%s.jsonl"):format(folder, vim.fn.sha256(id):sub(1, 32)), "b")
      vim.fn.writefile({ "one\r", "2\r" }, "dos.txt")
      vim.fn.writefile({ "tea" }, "latin.txt")
      vim.fn.writefile({ "a\r", "b\r" }, "new.txt")
      """
    And I run ":Pi resume"
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Change them" in the picker
    Then the transcript contains "Rewound the conversation and 3 files"
    And the Lua expression "vim.fn.readblob('dos.txt') .. vim.fn.readblob('latin.txt') == 'one\r\ntwo\r\ncaf\233\n'" is true
    And the file "new.txt" does not exist
    When I run ":Pi rewind undo"
    Then the Lua expression "vim.fn.filereadable('new.txt') == 1 and vim.fn.readblob('new.txt') == 'a\r\nb\r\n'" is true
