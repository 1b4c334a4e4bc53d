Feature: The bridge
  One private socket serves the children that pivi started, and nobody else.

  Background:
    Given the editor must not ask to press ENTER
    When I run ":Pi"
    And Pi is idle
    And I run Lua:
      """
      socket = vim.fn.glob(vim.env.TMPDIR .. "/pivi-*/bridge")
      function knock(message)
        local pipe = vim.uv.new_pipe()
        heard = ""
        pipe:connect(socket, function()
          pipe:read_start(function(_, chunk)
            heard = heard .. (chunk or "closed")
            if not chunk then pipe:close() end
          end)
          pipe:write(message)
        end)
      end
      intrusion = '{"id":1,"operation":"nvim_lua","args":{"code":"vim.g.intruded = 1"}}\n'
      """

  Scenario: The socket is private, shared by all sessions, and gone with the last
    Then the Lua expression "vim.fn.getfperm(vim.fs.dirname(socket)) == 'rwx------'" is true
    When I run ":Pi start second"
    And Pi is idle
    And I run ":Pi stop"
    Then the Lua expression "vim.fn.glob(vim.env.TMPDIR .. '/pivi-*/*') == socket" is true
    When I run ":Pi stop"
    Then the Lua expression "vim.fn.glob(vim.env.TMPDIR .. '/pivi-*') == ''" is true

  Scenario Outline: A stranger is turned away: <case>
    When I run ":lua knock(<message>)"
    Then the Lua expression "heard:find('needs a token from pivi.*closed') ~= nil" is true
    And the Lua expression "vim.g.intruded == nil" is true

    Examples:
      | case           | message                                        |
      | no token       | intrusion                                      |
      | a wrong token  | '{\"token\":\"guess\"}' .. '\\\\n' .. intrusion |
      | no JSON        | 'GET /' .. string.char(10)                     |
      | a line unended | ('x'):rep(2000)                                |

  Scenario: Pi's tools do not inherit the token
    Given the model calls "bash" with:
      """
      {"command": "echo \"grant=[$PIVI_BRIDGE]\""}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the tool "bash" returned "grant=[]"

  Scenario: The bridge still serves after a new session, a restart and a reload
    Given the model calls "nvim_lua" with:
      """
      {"code": "'served ' .. 6 * 7"}
      """
    And the model replies "Done."
    When I run ":Pi restart"
    And Pi is idle
    And I run ":Pi reload"
    And Pi is idle
    And I run ":Pi new"
    And I run ":Pi ask Go"
    Then the tool "nvim_lua" returned "served 42"
    And the screen does not show " replaces "
