Feature: Steps take what people naturally write

  Scenario: Code keeps its own quotes and escapes
    When I run ":let g:text = "a\nb" .. \"\\t\""
    Then the Lua expression "vim.g.text == 'a\nb' .. "\t"" is true
    And the Lua expression "#vim.g.text == 4" is true

  Scenario: Leader keys are the editor's own
    When I run Lua:
      """
      vim.g.maplocalleader = " "
      vim.keymap.set("n", "<leader>a<localleader>b", function() vim.g.pressed = true end)
      """
    And I press "<leader>a<LocalLeader>b"
    Then the Lua expression "vim.g.pressed" is true

  Scenario: Two errors are expected after both were shown
    When I run ":echoerr 'no apples'"
    And I run ":echoerr 'no pears'"
    Then the editor reports the error "no apples"
    And the editor reports the error "no pears"

  Scenario: A command meets the hold, though Pi had yet to start
    Given the model holds its next reply
    And the model replies "Never seen."
    When I run ":let g:pi = jobstart(['pi', '--mode', 'rpc']) | call chansend(g:pi, [json_encode(#{type: 'prompt', message: 'Hi'}), ''])"
    And I run ":call jobstop(g:pi)"
    Then the model was called 1 time

  Scenario: A Pi in print mode is idle once it has answered
    Given the model replies "Six."
    When I run ":lua vim.system({ 'pi', '-p', 'When?' }, {}, function(done) _G.answer = done.stdout end)"
    And Pi is idle
    Then I run Lua:
      """
      assert(_G.answer == "Six.\n", _G.answer)
      """
