@goal-38
Feature: No watchers
  pivi watches no file and keeps no timer going while it is idle.

  Boundary: Handles and timers are counted in Neovim; what Pi's own process does is not.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: A conversation with reads and edits leaves nothing ticking
    Given a file "a.txt" containing:
      """
      apples
      """
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "apples", "newText": "pears"}]}
      """
    And the model also calls "bash" with:
      """
      {"command": "true"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run Lua:
      """
      watchers = 0
      for _, name in ipairs({ "new_fs_event", "new_fs_poll" }) do
        local make = vim.uv[name]
        vim.uv[name] = function(...)
          watchers = watchers + 1
          return make(...)
        end
      end
      function ticking()
        local count = #vim.fn.timer_info()
        vim.uv.walk(function(handle)
          local kind = handle:get_type()
          count = count + ((kind ~= "pipe" and kind ~= "process" and handle:is_active()) and 1 or 0)
        end)
        return count
      end
      before = ticking()
      """
    And I run ":Pi follow"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the file "a.txt" contains "pears"
    And Pi is idle
    And I run ":lua at_rest = ticking()"
    And the Lua expression "at_rest == before and watchers == 0" is true
