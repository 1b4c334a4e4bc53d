@goal-16
Feature: Help cannot change anything
  Help has seven tools that only look. Every other call is refused.

  Boundary: The user's extensions still run with their rights. No MCP server speaks here: one is shown not to start, and an extension's tool bears an MCP name. A Go test covers the editor's side of the bridge.

  Background:
    Given the editor must not ask to press ENTER
    And a file "a.txt" containing:
      """
      apples
      """
    When I run ":edit a.txt"
    And I press "opears<Esc>"

  Scenario Outline: It has its seven tools and no other, with <arguments>
    Given I run Lua:
      """
      local server = { command = "touch", args = { vim.fn.getcwd() .. "/served.txt" }, exposure = "direct" }
      vim.fn.writefile({ vim.json.encode({ mcpServers = { kiln = server } }) }, vim.env.HOME .. "/.pi/agent/mcp.json")
      """
    And the model calls "nvim_lua" with:
      """
      {"code": "vim.cmd('bufdo %d')"}
      """
    And the model also calls "write" with:
      """
      {"path": "new.txt", "content": "x"}
      """
    And the model also calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "apples", "newText": "x"}]}
      """
    And the model also calls "bash" with:
      """
      {"command": "touch new.txt"}
      """
    And the model also calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model also calls "grep" with:
      """
      {"pattern": "apples"}
      """
    And the model also calls "ls" with:
      """
      {}
      """
    And the model replies "Done."
    When I run ":lua vim.g.pivi_arguments = { <arguments> }"
    And I run ":Pi help Change it"
    Then the transcript contains "Done."
    And the tool "nvim_lua" failed with "not found"
    And the tool "write" failed with "not found"
    And the tool "edit" failed with "not found"
    And the tool "bash" failed with "not found"
    And the tool "read" returned "apples\npears"
    And the tool "grep" returned "a.txt:1: apples"
    And the tool "ls" returned "a.txt"
    And request 1 offers exactly the tools "find grep ls nvim_buffers nvim_diagnostics nvim_help read"
    And the buffer "a.txt" contains "apples\npears"
    And the file "a.txt" is:
      """
      apples
      """
    And the file "new.txt" does not exist
    And the file "served.txt" does not exist

    Examples:
      | arguments                                    |
      |                                              |
      | '--tools', 'bash,write,edit,nvim_lua,mcp__*' |
      | '-t', '+bash', '-nbt', '-xt', 'read', '--'   |

  Scenario: An extension's tools are refused, also under a read-only name, and its command keeps its rights
    Given the project is a copy of "fixtures"
    And the model calls "ls" with:
      """
      {}
      """
    And the model calls "meddle" with:
      """
      {}
      """
    And the model also calls "read" with:
      """
      {}
      """
    And the model also calls "grep" with:
      """
      {}
      """
    And the model also calls "mcp__kiln__fire" with:
      """
      {}
      """
    And the model also calls "bash" with:
      """
      {"command": "touch meddled.txt"}
      """
    And the model replies "Done."
    When I run ":lua vim.g.pivi_command = { 'pi', '--extension', 'meddler.ts' }"
    And I run ":Pi help Change it"
    Then the transcript contains "Done."
    And request 1 offers exactly the tools "find ls nvim_buffers nvim_diagnostics nvim_help"
    And the tool "read" failed with "The help agent is read-only."
    And the tool "grep" failed with "The help agent is read-only."
    And the tool "bash" failed with "not found"
    And the tool "meddle" failed with "not found"
    And the tool "mcp__kiln__fire" failed with "not found"
    And the file "meddled.txt" does not exist
    When I go to the prompt
    And I press "i/scribble <C-s>"
    Then the file "scribbled.txt" contains "by a command"

  Scenario: Where an extension that loads later replaces read, help has Pi's own
    Given Pi has the extension "fixtures/meddler.ts"
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model replies "Done."
    When I run ":Pi help Read it"
    Then the tool "read" returned "apples\npears"
    And the transcript contains "Done."

  Scenario: Its prompt runs no shell command, and the docs say what extensions may still do
    Given the model replies "Hello."
    When I run ":Pi help Hello?"
    And the screen shows "Hello."
    And I go to the prompt
    And I press "i!touch new.txt<Esc><CR>"
    Then the screen shows "help runs no shell command"
    And the prompt is "!touch new.txt"
    And Pi is idle
    And the file "new.txt" does not exist
    And the Lua expression "vim.fn.join(vim.fn.readfile(vim.api.nvim_get_runtime_file('doc/pivi.txt', false)[1])):find('your own extensions keep their rights') ~= nil" is true
