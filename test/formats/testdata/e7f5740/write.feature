Feature: Write a note that tells of a late error

  Scenario: late-errors
    Given the project is a copy of "../../../../features/fixtures/language-servers"
    And a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """
    And a file "fruit.txt" containing:
      """
      plums
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "rotten plums"}]}
      """
    And the model replies "Done."
    And the model replies "I see."
    When I run ":luafile .nvim.lua"
    And I run ":edit fruit.txt"
    And I run ":lua require('stand_in').start('quiet', {}, {})"
    And I run ":Pi ask Go"
    And the transcript contains "Done."
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    And I run ":Pi ask And now?"
    And the transcript contains "I see."
    And Pi is idle
    And I run ":call system('cp -a $PIVI_E2E_SESSIONS/. /tmp/written')"
