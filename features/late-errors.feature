@lsp
Feature: Errors that come after an edit's result
  An edit does not wait for a server that may stay silent. What that server says later goes with the model's next request.

  Boundary: The server is a stand-in that speaks when a step tells it to. The deadline is raised, so any wait for it fails the scenario.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 200 columns by 40 rows
    And the project is a copy of "fixtures/language-servers"
    And a file "fruit.txt" containing:
      """
      apples
      plums
      """
    And the model calls "edit" with:
      """
      {"path": "fruit.txt", "edits": [{"oldText": "plums", "newText": "rotten plums"}]}
      """
    When I run ":luafile .nvim.lua"
    And I run ":let [g:pivi_bridge_timeout, g:pivi_lsp_timeout] = [120000, 120000]"
    And I run ":edit fruit.txt"
    And I run ":lua require('stand_in').start('quiet', {}, {})"

  Scenario: The run's next request has it, once, and a resumed session has it in the same place
    Given the model holds its next reply
    And the model calls "read" with:
      """
      {"path": "fruit.txt"}
      """
    And the model replies "Done."
    And the model replies "Still done."
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    And the model is released
    Then request 3 matches "1 new error after your change to fruit.txt:\nfruit.txt:2:1: It is rotten \[quiet\]"
    And request 2 does not match "It is rotten"
    And the screen shows "Pi was told: 1 new error after your change to fruit.txt:"
    And the screen shows "Done."
    And Pi is idle
    And the transcript does not contain "will be told with"
    When I run ":Pi restart"
    And I run ":Pi ask Again"
    Then the screen shows "Still done."
    And request 4 does not match "(?s)It is rotten.*It is rotten"
    And every request begins with the one before
    When the editor is restarted
    And I run ":Pi resume"
    Then the transcript contains "Pi was told: 1 new error after your change to fruit.txt:\nfruit.txt:2:1: It is rotten"

  Scenario: If the run ends first, the user is shown it, and it goes with the next prompt at its present line
    Given the model holds its next reply
    And the model replies "Done."
    And the model replies "I see."
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    And the model is released
    Then the screen shows "Pi will be told with your next message of 1 new error after its change to fruit.txt:"
    And Pi is idle
    And the model was not sent "It is rotten"
    When I press "ggOfigs<CR>rotten limes<Esc>"
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    And I run ":Pi ask And now?"
    Then request 3 matches "1 new error after your change to fruit.txt:\nfruit.txt:4:1: It is rotten \[quiet\]\n</editor>"
    And every request begins with the one before

  Scenario: One that the model's shell has mended is left out, though the server has yet to say so
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "echo fresh plums > fruit.txt"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    And the model is released
    And the buffer "fruit.txt" contains "fresh plums"
    And the Lua expression "require('pivi.base.task').any_unfinished()" is true
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    Then the screen shows "Done."
    And the model was not sent "It is rotten"

  Scenario: Only the session and the branch that made the change are told
    Given the model replies "Done."
    And the model replies "Another session."
    And the model replies "Another branch."
    When I run ":Pi ask Go"
    And the screen shows "Done."
    And I run ":lua require('stand_in').push('quiet', 'fruit.txt')"
    And the screen shows "Pi will be told with your next message"
    And I run ":Pi start other"
    And I run ":Pi ask Hello"
    Then the screen shows "Another session."
    When I run ":Pi sessions"
    And I choose "Go" in the picker
    And I run ":Pi fork"
    And I choose "Go" in the picker
    And I run ":Pi ask Otherwise"
    Then the screen shows "Another branch."
    And the model was not sent "It is rotten"
