Feature: Write notes, what the model has seen, and drafts

  Background:
    Given the editor is 160 columns by 50 rows
    And a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """

  Scenario: notes
    Given a file "it’s.txt" containing:
      """
      read é
      """
    And a file "edited.txt" containing:
      """
      one
      """
    And a file "written.txt" containing:
      """
      unix
      """
    And the model calls "read" with:
      """
      {"path": "it's.txt"}
      """
    And the model also calls "read" with:
      """
      {"path": "edited.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "edited.txt", "edits": [{"oldText": "one", "newText": "一"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "written.txt", "content": "\ufeffdos\r\n"}
      """
    And the model replies "Worked."
    And the model replies "Noted."
    When I run ":edit edited.txt"
    And I run ":Pi ask Work"
    And the transcript contains "Worked."
    And Pi is idle
    And I run ":1wincmd w | edit größe.txt"
    And I press "iunsaved<Esc>"
    And I run ":Pi ask Note this"
    And the transcript contains "Noted."
    And Pi is idle
    And I run ":call system('cp -a .. /tmp/written/notes')"

  Scenario: drafts
    Given the model replies "It closes a fold."
    And the model replies "One."
    And the model holds its next reply after "Working"
    And the model replies "Working on it."
    When I run ":Pi help What is zc?"
    And the screen shows "It closes a fold."
    And Pi is idle
    And I go to the prompt
    And I type "iand zR?"
    And the prompt is "and zR?"
    And I press "<Esc>"
    And I run ":Pi ask First é"
    And Pi is idle
    # A copy keeps the record as a kill would leave it, when Pi goes on to store the message.
    And I run Lua:
      """
      vim.cmd("Pi ask Delivered")
      for _, path in ipairs(vim.fn.glob(vim.fn.stdpath("state") .. "/pivi/drafts/*/unsent-*", true, true)) do
        if vim.fn.readblob(path):find("Delivered") then
          assert(vim.uv.fs_copyfile(path, (path:gsub("unsent%-", "unsent-0"))))
        end
      end
      """
    And the model is holding
    And I run ":Pi follow-up Then summarize"
    And I run ":Pi steer Delivered"
    And I run ":Pi"
    And I type "half a thought\nin 二 lines"
    And the screen shows "2 queued"
    And Pi is settled
    And I run ":call system('cp -a .. /tmp/written/drafts')"
