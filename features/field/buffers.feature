Feature: Buffers that go or come back
  The run goes on, :Pi shows all of it, and no name clashes.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 30 rows

  Scenario Outline: :<command> of the transcript in mid-answer
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    When I run ":Pi ask Go"
    And the screen shows "The start"
    And I go to the transcript
    And I run ":<command>"
    And the model is released
    And Pi is idle
    And I run ":Pi"
    Then the transcript is:
      """
      Go

      The start and the end.
      """

    Examples:
      | command  |
      | bwipeout |
      | bdelete  |
      | bunload  |
      | edit     |

  Scenario: Other buffers have the transcript's name, and the names like it
    Given the model replies "Here."
    When I run Lua:
      """
      for suffix = 0, 20 do
        local name = "pivi://1/transcript" .. (suffix == 0 and "" or "." .. suffix + 20)
        vim.api.nvim_buf_set_name(vim.api.nvim_create_buf(true, true), name)
      end
      """
    And I run ":Pi ask Go"
    Then the screen shows "Here."

  Scenario: An editor session is sourced, twice, while pivi's buffers exist
    Given the model replies "Here."
    When I run ":Pi ask Go"
    And Pi is idle
    And I run ":Pi"
    And I type "half a thought"
    And I run ":mksession"
    And I run ":source Session.vim"
    And I run ":source Session.vim"
    And I run ":Pi"
    Then the transcript contains "Here."
    And the prompt is "half a thought"
    And the Lua expression "vim.fn.bufname() == 'pivi://1/prompt'" is true

  Scenario Outline: :<command> in mid-answer, with a draft
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    When I run ":Pi ask Go"
    And the screen shows "The start"
    And I run ":Pi"
    And I type "half a thought"
    And I press "<Esc>"
    And I run ":<command>"
    And the model is released
    And Pi is idle
    And I run ":Pi"
    Then the transcript contains "The start and the end."
    And the prompt is "half a thought"

    Examples:
      | command    |
      | %bwipeout! |
      | %bdelete!  |
      | file other |
