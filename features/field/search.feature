Feature: grep sees what read sees
  Unsaved text is searched in place of its file, by Pi's own grep and with all of its options.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "src/[a] it's.txt" containing:
      """
      stale apples
      stale pears
      """
    And a file "src/b.md" containing:
      """
      saved apples
      """
    When I run Lua:
      """
      function _G.unsaved(name, lines)
        local buf = vim.fn.bufadd(name)
        vim.fn.bufload(buf)
        vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
      end
      unsaved("src/[a] it's.txt", { "above", "fresh Apples (1)", "below" })
      unsaved("new/deep/c.txt", { "new plums" })
      """

  Scenario: Matches come and go with the unsaved text, under every option
    Given the model calls "grep" with:
      """
      {"pattern": "apples", "ignoreCase": true, "context": 1}
      """
    And the model calls "grep" with:
      """
      {"pattern": "stale"}
      """
    And the model calls "grep" with:
      """
      {"pattern": "s (1)", "literal": true, "glob": "src/*.txt"}
      """
    And the model calls "grep" with:
      """
      {"pattern": "pples", "glob": "*.md", "path": "src"}
      """
    And the model calls "grep" with:
      """
      {"pattern": "pples", "limit": 1}
      """
    And the model calls "grep" with:
      """
      {"pattern": "fresh|stale", "path": "src/[a] it's.txt"}
      """
    And the model calls "grep" with:
      """
      {"pattern": "("}
      """
    And the model replies "Done."
    When I run ":Pi ask Search"
    Then the screen shows "Done."
    And the tool "grep" returned "src/[a] it's.txt-1- above\nsrc/[a] it's.txt:2: fresh Apples (1)\nsrc/[a] it's.txt-3- below\nsrc/b.md:1: saved apples"
    And the screen shows "grep stale · no matches"
    And the screen shows "grep s (1) in src/*.txt · 1 match in 1 file"
    And the screen shows "grep pples in src *.md · 1 match in 1 file"
    And the tool "grep" returned "fresh Apples (1)\n\n[1 matches limit reached"
    And the screen shows "it's.txt · 1 match in 1 file"
    And the tool "grep" failed with "unclosed group"
    And the model was not sent "stale apples"
    And the file "src/[a] it's.txt" contains "stale pears"
    And the Lua expression "vim.fn.glob(vim.uv.os_tmpdir() .. '/pivi-grep-*') == ''" is true

  Scenario: A file that is not on the disk yet is found, and its match opens
    Given the model calls "grep" with:
      """
      {"pattern": "plum"}
      """
    And the model calls "grep" with:
      """
      {"pattern": "plums", "path": "new"}
      """
    And the model calls "grep" with:
      """
      {"pattern": "new p", "path": "new/deep/c.txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Search"
    Then the screen shows "Done."
    And the tool "grep" returned "new/deep/c.txt:1: new plums"
    And the screen shows "grep plums in new · 1 match in 1 file"
    And the file "new" does not exist
    When I go to the transcript
    And I go to the line with "grep new p"
    And I press "<CR>"
    Then the cursor is on a line with "new plums"
    And the Lua expression "vim.fn.expand('%:.') == 'new/deep/c.txt'" is true

  Scenario: What git ignores stays out, and removed matches take no room
    Given a file ".gitignore" containing:
      """
      new/
      """
    And I run Lua:
      """
      vim.fn.mkdir(".git")
      vim.fn.writefile(vim.fn["repeat"]({ ("apples "):rep(50) }, 3000), "many.txt")
      unsaved("many.txt", { "none" })
      """
    And the model calls "grep" with:
      """
      {"pattern": "plums|apples"}
      """
    And the model replies "Done."
    When I run ":Pi ask Search"
    Then the screen shows "grep plums|apples · 1 match in 1 file"
    And the tool "grep" returned "src/b.md:1: saved apples"

  Scenario: The help agent's grep sees it too
    Given the model calls "grep" with:
      """
      {"pattern": "fresh|stale"}
      """
    And the model replies "Done."
    When I run ":Pi help Where is it?"
    Then the tool "grep" returned "src/[a] it's.txt:2: fresh Apples (1)"
    And the model was not sent "stale apples"
