Feature: Text sent at a bad moment
  It is delivered or back in the prompt, never gone.
  19-pending-messages.feature has a prompt just after an abort, and a queue when Pi dies.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: A steer, an abort and a prompt are sent before Pi has answered any
    Given the model holds its next reply after "Working"
    And the model replies "Working on it."
    And the model replies "Heard you." when sent "Right after"
    When I run ":Pi ask Start"
    And I press "<Cmd>Pi ask Turn left<CR><Cmd>Pi abort<CR><Cmd>Pi ask Right after<CR>"
    Then the screen shows "Heard you."
    And the prompt is "Turn left"

  Scenario: As the run ends
    Given the model replies "First."
    And the model replies "Heard you." when sent "At the end"
    When I run ":autocmd User PiviStatus if v:lua.require'pivi'.status().tokens > 0 && !exists('g:sent') | let g:sent = 1 | execute 'Pi ask At the end' | endif"
    And I run ":Pi ask Start"
    Then the screen shows "Heard you."
    And the prompt is ""

  Scenario: As Pi dies, before the editor knows
    When I run ":Pi"
    And Pi is idle
    And I run Lua:
      """
      for _, pid in ipairs(vim.api.nvim_get_proc_children(vim.fn.getpid())) do
        vim.uv.kill(pid, "sigkill")
      end
      vim.cmd("Pi ask Last words")
      """
    Then the editor reports the error "Pi ended (signal 9)"
    And the prompt is "Last words"

  Scenario Outline: During :Pi compact, which <outcome>
    Given Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 12, "reserveTokens": 16384}, "retry": {"enabled": false}}
      """
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And the model replies "Noted."
    And the model holds its next reply
    And the model <summary>
    And the model replies "Heard you." when sent "Meanwhile"
    When I run ":Pi resume"
    And I run ":Pi ask A long question, which is there so that the turns before it can be compacted."
    And Pi is idle
    And I run ":Pi compact"
    And the model is holding
    And I run ":Pi ask Meanwhile"
    Then the screen shows "waiting: Meanwhile"
    When the model is released
    Then the screen does not show "Press ENTER"
    And the screen shows "Heard you."
    And <sign>

    Examples:
      | outcome  | summary                                                                           | sign                                                  |
      | succeeds | replies "Apples."                                                                 | the transcript contains "Apples."                     |
      | fails    | fails with "The provider has a long story to tell of why it wrote no summary now" | the editor reports the error "Summarization failed"   |

  Scenario Outline: During an automatic compaction, until <end>
    Given Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 12, "reserveTokens": 127000}}
      """
    And the model replies "Noted, and at such a length that the question is left to be summarized."
    And the model holds its next reply
    And the model replies "Apples."
    When I run ":Pi ask Start"
    And the model is holding
    Then the screen shows "compacting"
    When I run ":Pi ask Meanwhile"
    And <end>
    Then the prompt is "Meanwhile"
    And Pi is idle

    Examples:
      | end                 |
      | I run ":Pi abort"   |
      | I run ":Pi restart" |

  Scenario: During an automatic compaction that ends well
    Given Pi has the settings:
      """
      {"compaction": {"keepRecentTokens": 12, "reserveTokens": 127000}}
      """
    And the model replies "Noted, and at such a length that the question is left to be summarized."
    And the model holds its next reply
    And the model replies "Apples."
    And the model replies "Heard you." when sent "Meanwhile"
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi ask Meanwhile"
    And the model is released
    Then the screen shows "Heard you."
    And the prompt is ""
