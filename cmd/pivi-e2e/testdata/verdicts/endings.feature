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

  Scenario: The scenario quits the editor
    When I run ":wqa"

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
    When I run ":lua vim.system({ 'pi', '-p', '--session', 'nowhere', 'Go' })"

  Scenario: An extension throws as Pi ends
    Fails: in session_shutdown: Cannot read properties
    When Pi is prompted with "/throw-later"

  Scenario: Pi fails as it ends
    Fails: exited with code 4
    When Pi is prompted with "/fail-later"
