Feature: An end that no step expects

  Background:
    Given Pi has the extension "faulty.ts"

  Scenario Outline: The editor's <hook> goes wrong
    Fails: on the way out
    When I run ":autocmd <hook> * <command>"

    Examples:
      | hook        | command                                                |
      | VimLeavePre | lua error('on the way out')                            |
      | VimLeave    | lua error('on the way out')                            |
      | ExitPre     | echoerr 'on the way out'                               |
      | BufUnload   | lua error('on the way out')                            |
      | VimLeavePre | lua vim.notify('on the way out', vim.log.levels.ERROR) |

  Scenario: The editor leaves with an exit code
    Fails: the editor failed to quit cleanly: exit code 5
    When I run ":autocmd VimLeavePre * cquit 5"

  Scenario: A dead editor shows nothing
    Fails: the editor has ended
    Fails: exit guard, step 2: the editor ended: exit code 3
    When I run ":cquit 3"
    Then the screen does not show "Error"

  Scenario: A plugin quits the editor
    Fails: the editor ended: exit code 0
    When I run ":command Close quitall"
    And I run ":Close"

  Scenario Outline: The scenario quits the editor with <keys>
    When I run ":edit a.txt"
    And I press "<keys>"

    Examples:
      | keys               |
      | :wqa<CR>           |
      | :silent wqall<CR>  |
      | :wq b.txt<CR>      |
      | <C-w>q             |
      | ddZZ               |

  Scenario: The scenario quits the editor, and answers its question
    When I press "ix<Esc>:confirm qall<CR>"
    And I press "n"

  Scenario Outline: A step expects the exit of <command>
    When I run ":<command>"
    Then the editor exits with code 5

    Examples:
      | command                                       |
      | execute 'autocmd VimLeavePre * cquit 5' \| qa |
      | lua os.exit(5)                                |

  Scenario: A step expects the exit that a prompt causes
    When Pi is prompted with "/exit 3"
    Then Pi exits with code 3

  Scenario: No step does
    Fails: exit guard, step 2: a Pi ended: pid
    When Pi is prompted with "/exit 3"

  Scenario: A Pi that has ended takes no prompt
    Fails: the connection to Pi has ended
    When Pi is prompted with "/exit 3"
    Then Pi exits with code 3
    When Pi is prompted with "Hello?"

  Scenario: A rejection that nobody handles ends Pi
    Fails: exited with code 1
    Fails: at readField (
    When Pi is prompted with "/reject"

  Scenario Outline: The editor's Pi ends by <prompt>
    Fails: exit guard, step 4: a Pi ended: pid
    When I run ":lua pi = vim.system({ 'pi', '--mode', 'rpc' }, { stdin = true })"
    And Pi is idle
    And I run ":lua pi:write(vim.json.encode({ type = 'prompt', message = '<prompt>' }) .. '\n')"
    Then Pi has 0 running processes

    Examples:
      | prompt          |
      | /exit 0         |
      | /exit 1         |
      | /signal SIGKILL |
      | /signal SIGTERM |

  Scenario Outline: A plugin ends its own Pi by <call>
    When I run ":lua pi = vim.system({ 'pi', '--mode', 'rpc' }, { stdin = true })"
    And Pi is idle
    And I run ":lua <call>"
    Then Pi has 0 running processes

    Examples:
      | call          |
      | pi:write(nil) |
      | pi:kill(15)   |
      | pi:kill(9)    |

  Scenario: A plugin stops reading before it ends the input
    When I run Lua:
      """
      input, output = vim.uv.new_pipe(), vim.uv.new_pipe()
      vim.uv.spawn("pi", { args = { "--mode", "rpc" }, stdio = { input, output } }, function() end)
      """
    And Pi is idle
    And I run ":lua output:close(); input:write(vim.json.encode({ type = 'get_state' }) .. '\n')"
    Then Pi has 0 running processes

  Scenario: Nobody reads what a Pi prints
    Given the model replies "Unread."
    When I run ":call system('pi -p Go | true')"

  Scenario: A Pi in print mode cannot start
    Fails: exited with code 1
    Fails: No session found
    When I run ":lua vim.system({ 'pi', '-p', '--session', 'nowhere', 'Go' })"

  Scenario: An extension throws as Pi ends
    Fails: in session_shutdown: Cannot read properties
    When Pi is prompted with "/throw-later"

  Scenario: Pi fails as it ends
    Fails: exited with code 4
    When Pi is prompted with "/fail-later"

  Scenario: A run is left at a dialog that ignores an abort
    Given the model replies "Done."
    When Pi is prompted with "/ask-later"
    And Pi is prompted with "Go"
