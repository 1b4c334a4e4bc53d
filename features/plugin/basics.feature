Feature: The first things that a user does

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Open Pi, type and send
    Given the model replies "Hello to you."
    When I run ":Pi"
    And I type "Hello | there %"
    And I press "<C-s>"
    Then the screen shows:
      """
      ❯ Hello | there %

      Hello to you.
      """
    And the prompt is ""
    And the screen shows "○ idle · scripted/one"
    And the Lua expression "#require('pivi').failures() == 0" is true

  Scenario: Abort an answer, and ask again
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    And the model replies "A second answer."
    When I run ":Pi ask One"
    And the screen shows "The start"
    And I run ":Pi abort"
    And I run ":Pi ask Two"
    Then the transcript is:
      """
      One

      The start

      Aborted

      Two

      A second answer.
      """

  Scenario: Stop in mid-answer, and start afresh with the draft
    Given the model holds its next reply after "The start"
    And the model replies "The start and the end."
    When I run ":Pi ask One"
    And the screen shows "The start"
    And I run ":Pi prompt"
    And I type "half a thought"
    And I run ":Pi stop"
    Then Pi has 0 running processes
    And the screen shows "■ stopped"
    And the transcript contains "The start"
    When I run ":Pi"
    Then Pi has 1 running process
    And the transcript does not contain "The start"
    And the prompt is "half a thought"

  Scenario: Choose a model by name and from the picker
    Given the model replies "From two."
    When I run ":Pi model two"
    And I run ":Pi ask Who?"
    Then the screen shows "scripted/two"
    And the session file contains "\"model\":\"two\""
    When I run ":Pi model"
    Then the picker offers "scripted/two (current)"
    When I choose "scripted/one" in the picker
    Then the screen shows "idle · scripted/one"
    When I run ":Pi model three"
    Then the editor reports the error "no model matches three"

  Scenario: The provider fails
    Given the model fails with "invalid key"
    When I run ":Pi ask Hello"
    Then the screen shows "! The model failed: invalid key"

  Scenario Outline: A wrong command gets one message and starts nothing
    When I run "<command>"
    Then the editor reports the error "<message>"
    And Pi was started 0 times

    Examples:
      | command      | message                    |
      | :Pi asks why | no subcommand asks         |
      | :Pi ask      | usage: :Pi ask {text}      |
      | :Pi stop now | :Pi stop takes no argument |
      | :%Pi stop    | :Pi stop takes no range    |

  Scenario Outline: A message <that> takes no key, and is whole in the history
    When I run ":<commands>"
    Then the editor reports the error "no stored session has the id"
    And the screen shows "<shown>"
    And the Lua expression "vim.fn.execute('messages'):find(<whole>, 1, true) ~= nil" is true
    And the Lua expression "vim.o.more and vim.o.messagesopt:find('hit-enter', 1, true) ~= nil" is true

    Examples:
      | that                   | commands                                           | shown        | whole           |
      | wider than the screen  | execute 'Pi resume' repeat('x', 90)                | x… :messages | ('x'):rep(90)   |
      | higher than the screen | execute 'Pi resume' repeat('x', 9000)              | x… :messages | ('x'):rep(9000) |
      | that follows another   | execute 'Pi resume one' \| execute 'Pi resume two' | the id two   | 'the id one'    |

  Scenario Outline: A long message stays though another plugin redraws while Neovim shows it, <case>
    When I run ":set <options>"
    And I run ":lua require('pivi.base.notify').warn(('x'):rep(<width>)) vim.schedule(vim.cmd.redraw)"
    Then the screen shows "pivi: xxx"
    And the screen does not show "Press ENTER"

    Examples:
      | case                 | options     | width |
      | in two rows          | cmdheight=1 | 90    |
      | in nearly a full row | cmdheight=1 | 72    |
      | with no command line | cmdheight=0 | 90    |

  Scenario: What pivi does right after a long message meets the user's mode and options
    When I run Lua:
      """
      require("pivi.base.notify").warn(("x"):rep(90))
      require("pivi.base.scheduler").outside(function()
        vim.g.met = vim.fn.mode() .. (vim.o.more and " more" or " nomore")
      end)
      """
    Then the Lua expression "vim.g.met == 'n more'" is true

  Scenario: A -- among the user's arguments does not swallow pivi's own
    Given the model replies "Hello to you."
    When I run ":let g:pivi_arguments = ['--thinking', 'low', '--', 'words']"
    And I run ":Pi ask Hello"
    Then the screen shows "Hello to you."
    And the screen shows "scripted/one · low"
