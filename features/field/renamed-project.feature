Feature: The project's folder is renamed
  A session whose folder is gone can go on in the editor's, as a copy that has its record of changes and its draft.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "old/notes.txt" containing:
      """
      one
      """
    And the model calls "edit" with:
      """
      {"path": "notes.txt", "edits": [{"oldText": "one", "newText": "two"}]}
      """
    And the model replies "Counted."

  Scenario Outline: <way> offers to go on here, and a rewind works there
    Given the model replies "Still here."
    When I run ":cd old | Pi ask Count"
    And Pi is idle
    And I run ":Pi"
    And I type "half a thought"
    And I run ":lua vim.fn.writefile({ vim.json.encode(require('pivi').descriptor()) }, vim.env.HOME .. '/saved')"
    And the editor is restarted
    And the shell command "mv old new" is run
    And I run ":lua saved = vim.json.decode(vim.fn.readblob(vim.env.HOME .. '/saved')); bytes = vim.fn.readblob(saved.file)"
    And I run ":cd new"
    And I run "<command>"
    And I choose "Go on in" in the picker
    Then the transcript contains "Counted."
    And the prompt is "half a thought"
    When I run ":Pi ask More"
    Then the transcript contains "Still here."
    And Pi is idle
    When I run ":Pi rewind"
    And I choose "Count · 1 file" in the picker
    Then the file "new/notes.txt" contains "one"
    And Pi is idle
    And the file "old" does not exist
    And the Lua expression "vim.fn.readblob(saved.file) == bytes" is true
    When I run ":lua copy = require('pivi').descriptor(); vim.cmd('Pi stop')"
    And I run ":lua found = require('pivi').restore(saved)"
    Then the Lua expression "found and copy.id ~= saved.id and require('pivi').descriptor().id == copy.id" is true

    Examples:
      | way            | command                                                                  |
      | A file         | :lua vim.cmd.Pi('resume', saved.file)                                    |
      | An id          | :lua vim.cmd.Pi('resume', saved.id)                                      |
      | A descriptor   | :lua require('pivi').restore(saved)                                      |
      | Pi's --session | :lua vim.g.pivi_arguments = { '--session', saved.file }; vim.cmd.Pi()    |

  Scenario Outline: A restart offers the same for a live session that is stored <where>
    Given the model replies "Still here."
    When I run ":let g:pivi_arguments = [<arguments>] | cd old | Pi ask Count"
    And Pi is idle
    And I run ":Pi"
    And I type "half a thought"
    And the shell command "mv old new" is run
    And I run ":Pi restart"
    And I choose "Cancel" in the picker
    Then Pi was started 1 time
    And Pi has 1 running process
    When I run ":Pi restart"
    And I choose "Go on in" in the picker
    Then Pi was started 2 times
    And Pi has 1 running process
    And the prompt is "half a thought"
    When I run ":Pi ask More"
    Then the transcript contains "Counted.\n\nMore\n\nStill here."
    And Pi is idle
    When I run ":Pi rewind"
    And I choose "Count · 1 file" in the picker
    Then the file "new/notes.txt" contains "one"
    And the file "old" does not exist

    Examples:
      | where          | arguments                |
      | by default     |                          |
      | in the project | '--session-dir', 'talks' |

  Scenario: A session with nothing said goes on under its name
    When I run ":cd old | Pi start fresh"
    And Pi is idle
    And the shell command "mv old new" is run
    And I run ":Pi restart"
    And I choose "Go on in" in the picker
    And Pi was started 2 times
    And I run ":Pi ask Count"
    Then the file "new/notes.txt" contains "two"
    And the screen shows "idle · fresh"

  Scenario: Under 'autochdir' the project's folder is offered, and its buffers go along
    Given a file "old/src/deep.txt" containing:
      """
      deep
      """
    When I run ":cd old | Pi ask Count"
    And Pi is idle
    And I run ":set autochdir | edit src/deep.txt"
    And I press "Aer<Esc>"
    And the shell command "mv old new" is run
    And I run ":lua local own = vim.ui.select; vim.ui.select = function(items, _, choose) vim.ui.select = own; choose(items[1], 1) end"
    And I run ":Pi restart"
    Then the Lua expression "vim.endswith((require('pivi').descriptor() or { folder = '' }).folder, '/new')" is true
    And the transcript contains "Counted."
    And Pi is idle
    When I run ":wall"
    Then the file "new/src/deep.txt" contains "deeper"
