@goal-13
Feature: Help beside a run
  Help is a conversation of its own, with its own Pi, and is stored nowhere.

  Boundary: Help can still read a working session's file, as it can any file.

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: It answers while the run is held, and neither sees the other, at <columns> columns
    Given the editor is <columns> columns by 24 rows
    And the model holds its next reply after "Working on"
    And the model replies "Working on the kiln."
    And the model replies "Press u." when sent "How to undo?"
    And the model replies "Press CTRL-R." when sent "And redo?"
    And the model replies "Glazed." when sent "Glaze it"
    When I run ":Pi ask Fire the kiln"
    And the screen shows "Working on"
    And I run ":lua before = require('pivi').descriptor()"
    And I run ":Pi help How to undo?"
    Then the screen shows "Press u."
    And the screen shows "Working on"
    And the screen shows "% context"
    And the screen shows "idle · help"
    And the screen does not show "idle<"
    And Pi has 2 running processes
    And request 2 does not match "kiln|Working on|<editor>"
    When I press "<C-w>bi"
    And I press "And redo?<C-s>"
    Then the screen shows "Press CTRL-R."
    And request 3 matches "(?s)How to undo.*Press u\..*And redo\?$"
    And the Lua expression "require('pivi').status().running and vim.deep_equal(before, require('pivi').descriptor())" is true
    When the model is released
    And Pi is idle
    And I run ":Pi ask Glaze it"
    Then the session file contains "Glazed."
    And request 4 does not match "How to undo|Press u|editor-view"
    And the session file does not contain "How to undo"
    And every request begins with the one before
    When I run ":Pi sessions"
    Then the picker offers exactly:
      """
      Fire the kiln · idle · active
      """
    And I cancel the picker

    Examples:
      | columns |
      | 80      |
      | 200     |

  Scenario Outline: It opens and stores no session, with <arguments>
    Given Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And the model replies "Press u."
    When I run Lua:
      """
      local function stored()
        local sandbox = vim.fs.dirname(vim.env.HOME)
        return vim.fs.find(function(name) return vim.endswith(name, ".jsonl") end, { path = sandbox, limit = 9 })
      end
      local file = assert(stored()[1])
      vim.g.pivi_arguments = { <arguments> }
      function only_that_file() return vim.deep_equal(stored(), { file }) end
      """
    And I run ":Pi help How to undo?"
    Then the screen shows "Press u."
    And Pi is idle
    And request 1 does not match "(?i)harbour"
    And the stored session "fixtures/sessions/harbour.jsonl" is unchanged
    And the Lua expression "only_that_file() and require('pivi').descriptor() == nil" is true

    Examples:
      | arguments                               |
      | '--continue'                            |
      | '--session', file                       |
      | '--fork', file, '--name', 'kept'        |
      | '--session-id', 'mine', '--', 'a word'  |

  Scenario: In its windows, the keys, detail, abort and stop act on help
    Given the editor is 200 columns by 30 rows
    And the model holds its next reply
    And the model replies "Fired."
    And the model calls "nvim_buffers" with:
      """
      {}
      """
    And the model holds its next reply after "Let me"
    And the model replies "Let me see."
    And the model replies "Anew." when sent "Once more"
    When I run ":Pi ask Fire the kiln"
    And the model is holding
    And I run ":Pi help What is open?"
    And the screen shows "Let me"
    And I press "<C-w>b"
    And I run ":Pi detail"
    Then the screen shows "[No Name] (1 line"
    When I press "q"
    And the screen does not show "Arguments"
    And I press "<C-c>"
    Then the screen shows "Aborted"
    And the Lua expression "require('pivi').status().running" is true
    When I press "iOnce more<Esc>"
    And I run ":Pi stop"
    Then Pi has 1 running process
    When I press "<CR>"
    Then the screen shows "Anew."
    And request 4 does not match "What is open"
    And request 4 matches "<editor-view>"
    When I press "q"
    Then the screen does not show "Anew."
    When the model is released
    Then the screen shows "Fired."

  Scenario: A reload ends it, and its draft can be recalled
    Given the model replies "Press u."
    When I run ":Pi help How to undo?"
    And the screen shows "Press u."
    And I press "<C-w>bihalf a thought<Esc>"
    And I run ":Pi reload"
    Then Pi has 0 running processes
    And the Lua expression "vim.fn.winnr('$') == 1" is true
    When I run ":Pi"
    And I press "<Up>"
    Then the prompt is "half a thought"

  Scenario: A question that Pi never got goes to the prompt
    When I run ":lua vim.g.pivi_command = 'false'"
    And I run ":Pi help How to undo?"
    Then the editor reports the error "Pi did not start"
    And the prompt is "How to undo?"
