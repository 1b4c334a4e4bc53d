Feature: What a step expects is no fault

  Scenario: A tool fails
    Given the model calls "raed" with:
      """
      {}
      """
    And the model replies "Sorry."
    When Pi is prompted with "Read"
    Then the tool "raed" failed with "not found"

  Scenario: The editor exits, with an error on its way out
    When I run ":autocmd VimLeavePre * lua error('farewell')"
    And I run ":write notes.txt | cquit 3"
    Then the editor exits with code 3
    And the editor reports the error "farewell"
    And the file "notes.txt" exists

  Scenario: Pi cannot start
    When I run ":lua for _ = 1, 2 do vim.system({ 'pi', '--mode', 'rpc', '--session', 'nowhere' }, { stdin = true }) end"
    Then Pi exits with code 1
    And Pi ends

  Scenario: Settings change
    Given Pi has the settings:
      """
      {"theme": "dark", "quietStartup": true}
      """
    When I run ":call writefile(['{"theme": "light"}'], expand('~/.pi/agent/settings.json'))"
    Then Pi's setting "theme" changes to "light"
    And Pi's setting "quietStartup" is removed

  Scenario: A prompt comes where others are forbidden
    Given the editor must not ask to press ENTER
    When I run ":echo 'apples' | echo 'pears'"
    Then the editor asks to press ENTER after "pears"
