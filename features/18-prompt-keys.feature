@goal-18
Feature: Prompt keys
  The send key starts a run when Pi is idle and steers during one. Another key queues a follow-up.

  Boundary: The keys go in through Neovim's input; whether a terminal can send <C-s> and <M-CR> is not shown here.

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: The send key starts a run and then steers it, and the other key follows up
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "true"}
      """
    And the model replies "The run is over."
    And the model replies "And the summary."
    When I run ":Pi"
    And I type "Start\non two lines"
    And I press "<send>"
    And the model is holding
    And I press "<Esc>i"
    And I type "Then summarize"
    And I press "<follow>"
    And I press "<Esc>i"
    And I type "Turn left"
    And I press "<send>"
    Then the screen shows:
      """
      steer: Turn left
      follow-up: Then summarize
      """
    And the prompt is ""
    When the model is released
    Then Pi is idle
    And request 1 matches "Start\non two lines"
    And request 2 matches "Turn left"
    And request 2 does not match "Then summarize"
    And request 3 matches "(?s)The run is over\..*Then summarize"
    And every request begins with the one before

    Examples:
      | send      | follow      |
      | <C-s>     | <M-CR>      |
      | <Esc><CR> | <Esc><M-CR> |

  Scenario: An empty draft sends nothing, and <C-c> in Normal mode aborts
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    When I run ":Pi"
    And I press "<Space><CR><C-s>"
    Then the model was called 0 times
    When I type "Go"
    And I press "<C-s>"
    And the screen shows "The start"
    And I press "<Esc>"
    And I press "<C-c>"
    Then the screen shows "! Aborted"
    And Pi is idle

  Scenario: Earlier prompts can be recalled, and the draft comes back
    Given the model replies "One."
    And the model replies "Two."
    And the model replies "Three."
    When I run ":Pi ask The first"
    And Pi is idle
    And I run ":Pi prompt"
    And I type "The second"
    And I press "<C-s>"
    And Pi is idle
    And I type "half a thought"
    And I press "<Up>"
    Then the prompt is "The second"
    When I press "<Up><Up>"
    Then the prompt is "The first"
    When I press "<Down><Down>"
    Then the prompt is "half a thought"
    When I press "<Up><Up>"
    And I type ", again"
    And I press "<C-s>"
    Then request 3 matches "The first, again"
    And the prompt is "half a thought"

  Scenario: The prompt opens in Insert mode, or in Normal mode every time
    When I run ":Pi"
    Then the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'i'" is true
    When I run ":let g:pivi_start_insert = v:false"
    And I run ":Pi prompt"
    And Pi is idle
    Then the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'n'" is true
    When I go to the transcript
    And I press "i"
    Then the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'n'" is true
    When I press "q"
    And I run ":Pi"
    Then the Lua expression "vim.bo.filetype == 'pivi-prompt' and vim.fn.mode() == 'n'" is true

  Scenario: g? lists the keys of each buffer
    When I run ":Pi"
    And I press "<Esc>g?"
    Then the screen shows "<C-s> <CR>    Send; during a run, steer"
    And the screen shows "<M-CR>        Send when the run has ended"
    When I press "q"
    And I go to the transcript
    And I press "g?"
    Then the screen shows "]t            Next tool call"
