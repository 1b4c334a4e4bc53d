@steps
Feature: The steps that drive an editor

  Scenario: Keys, text and commands go in as input
    Given the project is a copy of "fixtures/project"
    When I run ":edit src/notes.txt"
    Then the screen shows "The harbour opens at six."
    When I press "o"
    And I type "a <Esc> \"b\" c:\d\nlast"
    And I run ":write"
    Then the buffer "src/notes.txt" contains "a <Esc> \"b\" c:\\d"
    And the file "src/notes.txt" contains "six.\na <Esc>"
    When I press "ggVj"
    And I run ":s/^/<lt>/"
    And I press "/half typed"
    And I run ":write"
    And I press "d"
    And I run ":echo 'done'"
    Then the screen shows "done"
    And the file "src/notes.txt" is:
      """
      <lt>The harbour opens at six.
      <lt>a <Esc> "b" c:\d
      last
      """
    And the file "src/other.txt" does not exist

  Scenario: The screen, with its highlights
    Given the editor is 40 columns by 8 rows
    And a file "deep/list.txt" containing:
      """
      one 日本
      two
      three
      """
    When I run ":edit deep/list.txt"
    And I run ":highlight link Found Search"
    And I run ":match Found /two/"
    Then the screen shows:
      """
      one 日本
      two
      """
    And the screen does not show "four"
    And "two" is highlighted as "Search"
    And "two" is highlighted as "Found"
    And the screen matches the snapshot "list"
    When I go to the line with "three"
    Then the cursor is on a line with "three"

  Scenario: Lua, pickers and expected errors
    When I run Lua:
      """
      vim.ui.select({ "red", "green" }, {}, function(item)
        _G.first = item
        vim.ui.select({ "blue" }, {}, function(second)
          _G.cancelled = second == nil
        end)
      end)
      """
    Then the picker offers "red"
    When I choose "green" in the picker
    And I cancel the picker
    Then the Lua expression "_G.cancelled" is true
    And the Lua expression "_G.first" equals:
      """
      green
      """
    And the Lua expression "{ 1, { a = true } }" equals:
      """
      { 1, { a = true } }
      """
    When I run ":nonsense"
    Then the editor reports the error "E492"

  Scenario: Any plugin's Pi gets the scripted model, and finds a stored session
    Given Pi has the stored session "fixtures/stored.jsonl"
    And the model replies "I remember."
    When I run Lua:
      """
      local pi = vim.system({ "pi", "--mode", "rpc", "--continue" }, { stdin = true })
      pi:write('{"type":"prompt","message":"Do you?"}\n')
      """
    Then the model was sent "Remember the lighthouse."
    And Pi is idle
    And the session file contains "I remember."

  Scenario: Opening a file starts no search for the machine's Pythons and Rubys
    When I run ":edit a.py | edit a.rb"
    Then the Lua expression "vim.bo.filetype == 'ruby' and vim.fn.bufloaded('a.py') == 1" is true
    And the Lua expression "not vim.fn.execute('scriptnames'):find('provider/python3')" is true
    And the Lua expression "not vim.fn.execute('scriptnames'):find('provider/ruby')" is true
