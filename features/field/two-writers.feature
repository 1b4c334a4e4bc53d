Feature: Two writers
  pivi goes on from what another Pi adds to its session, and two editors share neither a session nor a draft.

  Boundary: No file is watched, so a turn shows when the user comes back or sends. Turns that were written at the same time are two branches.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And a file "~/.config/nvim/init.lua" containing:
      """
      orchard = vim.env.PIVI_E2E_SESSIONS .. "/orchard.jsonl"
      function other_pi(file)
        vim.system({ "pi", "-p", "--session", file or orchard, "hello" }, {}, function(result)
          other_pi_ended = result.code == 0
        end)
      end
      function other_editor(command)
        local start = { vim.v.progpath, "--clean", "--embed", "--headless", "--cmd", "set rtp=" .. vim.o.rtp }
        other = other or vim.fn.jobstart(start, { rpc = true, env = { NVIM_APPNAME = app or "nvim" } })
        return vim.rpcrequest(other, "nvim_exec_lua", command, {})
      end
      function kill_other_editor()
        vim.uv.kill(vim.fn.jobpid(other), "sigkill")
        vim.fn.jobwait({ other })
      end
      """

  Scenario: The next prompt goes on from the other Pi's turn, with the model that was chosen
    Given the model replies "Hello to you." when sent "hello"
    And the model replies "Pears come later." when sent "And pears?"
    When I run ":Pi resume"
    And I run ":Pi model two"
    And Pi is idle
    And I run ":set eventignore=CursorHold | lua other_pi()"
    And the Lua expression "other_pi_ended" is true
    And I run ":Pi ask And pears?"
    Then the transcript contains "Winston ripens last.\n\nhello\n\nHello to you.\n\nAnd pears?\n\nPears come later."
    And request 2 matches "(?s)Winston ripens last.*hello.*Hello to you.*And pears"
    And the screen shows "scripted/two"
    When I run ":Pi restart"
    And Pi is idle
    Then the transcript contains "Hello to you.\n\nAnd pears?"
    And Pi was started 3 times

  Scenario: The turn shows when the user comes back, also in a session that began here
    Given the model replies "First." when sent "One"
    And the model replies "Hello to you." when sent "hello"
    When I run ":Pi ask One"
    And I run ":Pi"
    And I type "half a thought"
    And Pi is idle
    And I run ":lua other_pi(require('pivi').descriptor().file)"
    And the Lua expression "other_pi_ended" is true
    And I run ":doautocmd FocusGained"
    Then the transcript contains "First.\n\nhello\n\nHello to you."
    And the prompt is "half a thought"

  Scenario: A question that waits is not dropped for the other Pi's turn
    Given a file "~/.pi/agent/extensions/curious.ts" containing:
      """
      export default (pi) => pi.registerCommand("pose", {
        handler: async (_, { ui }) => void ui.confirm("Sail?", "").then((yes) => ui.notify(`sail: ${yes}`)),
      });
      """
    And the model replies "Hello to you." when sent "hello"
    When I run ":Pi resume"
    And Pi is idle
    And I press "<Cmd>Pi /pose<CR>ix<Esc>"
    And the screen shows ":Pi answer: session 1: Sail?"
    And I run ":lua other_pi()"
    And the Lua expression "other_pi_ended" is true
    And I run ":doautocmd FocusGained"
    And Pi was started 1 time
    And I run ":Pi answer"
    And I answer the dialog "Sail?" with "Yes"
    Then the transcript contains "Hello to you."

  Scenario: An entry that the old Pi stores as it ends does not put the turn off the branch
    Given Pi has the extension "../fixtures/farewell.ts"
    And the model replies "Hello to you." when sent "hello"
    And the model replies "Pears come later." when sent "And pears?"
    When I run ":Pi resume"
    And Pi is idle
    And I run ":lua other_pi()"
    And the Lua expression "other_pi_ended" is true
    And I run ":Pi ask And pears?"
    Then the transcript contains "Hello to you.\n\nAnd pears?\n\nPears come later."
    And request 2 matches "(?s)Hello to you.*And pears"

  Scenario: A turn that was added during a run is a branch, and the user is told
    Given the model holds its next reply after "Pears"
    And the model replies "Pears come later." when sent "And pears?"
    And the model replies "Hello to you." when sent "hello"
    When I run ":Pi resume"
    And I run ":Pi ask And pears?"
    And the model is holding
    And I run ":lua other_pi()"
    And the Lua expression "other_pi_ended" is true
    And the model is released
    Then the screen shows "another Pi has added a branch; :Pi tree shows it"
    And the transcript contains "And pears?\n\nPears come later."
    When I run ":Pi tree"
    Then the screen shows "hello"

  Scenario Outline: <road> does not open a session that is live in another editor, until that is killed
    When I run ":lua app = 'another-config'; other_editor('vim.cmd.Pi(\"resume\")')"
    And Pi was started 1 time
    And I note Pi's input and session files
    And I run "<command>"
    Then the editor reports the error "the session is live in another Neovim (pid "
    And Pi was started 1 time
    And the session files are unchanged
    When I run ":lua kill_other_editor()"
    And I run "<command>"
    Then the transcript contains "Winston ripens last."
    And Pi was started 2 times

    Examples:
      | road      | command                                                                              |
      | A link    | :lua vim.uv.fs_symlink(orchard, 'link.jsonl'); vim.cmd.Pi('resume link.jsonl')       |
      | restore() | :lua require('pivi').restore({ format = 1, id = 'orchard-session' })                 |
      | --session | :lua vim.g.pivi_arguments = { '--session', orchard }; vim.cmd.Pi()                   |

  Scenario: --continue starts a new session, and a stop in the other editor frees the old one
    When I run ":lua other_editor('vim.cmd.Pi(\"resume\")')"
    And Pi was started 1 time
    And I run ":let [g:pivi_arguments, g:pivi_start_insert] = [['--continue'], 0] | Pi"
    Then the screen shows "the last session is live in another Neovim"
    And the transcript does not contain "Winston"
    When I run ":lua other_editor('vim.cmd.Pi(\"stop\")')"
    And Pi has 1 running process
    And I run ":Pi resume"
    Then the transcript contains "Winston ripens last."

  Scenario: A session that began in the other editor is its own too
    Given the model replies "First."
    When I run ":lua other_editor('vim.cmd.Pi(\"ask One\")')"
    And the session file contains "First."
    And I run ":Pi resume"
    Then the editor reports the error "the session is live in another Neovim"

  Scenario: An editor neither takes nor overwrites the draft of another in its folder
    When I run ":lua other_editor('vim.cmd.Pi(); vim.api.nvim_set_current_line(\"theirs\")')"
    And Pi was started 1 time
    And I run ":Pi"
    And Pi was started 2 times
    And I type "mine"
    Then the prompt is "mine"
    When I run ":lua kill_other_editor()"
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "theirs\n\nmine"
