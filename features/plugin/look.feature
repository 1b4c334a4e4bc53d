Feature: The look
  Snapshots of a conversation that has one of everything, in a narrow and a wide editor.

  Boundary: A snapshot holds text and highlight groups, not colours. The status lines are replaced, as their numbers vary.

  Background:
    Given the editor must not ask to press ENTER
    And a file "cart.lua" containing:
      """
      local M = {}

      -- Prices are in cents.
      function M.total(items)
        local sum = 0
        for _, item in ipairs(items) do
          sum = sum + item.price
        end
        return sum
      end

      return M
      """
    And I run Lua:
      """
      vim.o.shortmess, vim.o.showmode, vim.o.showcmd = vim.o.shortmess .. "I", false, false
      vim.o.statusline, vim.o.ruler = " ", false
      vim.api.nvim_create_autocmd("FileType", { pattern = "pivi,pivi-prompt", command = "setlocal statusline=%y" })
      """

  Scenario Outline: A conversation at <columns> columns on a <background> background
    Given the editor is <columns> columns by 70 rows
    And the model thinks "The total is wrong.\nRead the cart first."
    And the model calls "read" with:
      """
      {"path": "cart.lua", "offset": 3, "limit": 3}
      """
    And the model also calls "grep" with:
      """
      {"pattern": "item\\.\\w+", "context": 1}
      """
    And the model calls "edit" with:
      """
      {"path": "cart.lua", "edits": [{"oldText": "item.price", "newText": "item.price * count_of(item)"}]}
      """
    And the model also calls "bash" with:
      """
      {"command": "echo 'no tests here'; exit 2"}
      """
    And the model replies:
      """
      ## The cause

      `total` left out each item's **count**, so two apples cost as much as one.

      - An item with no count still counts once, which keeps every cart that was saved before this change as it was.
        - Nothing else reads the field.
      1. Try it:

      ```lua
      print(cart.total({ { price = 40, count = 2 } })) -- 80
      ```

      > There are no tests yet.

      | Cart | Before | After |
      |---|---|---|
      | two apples | 40 | **80** |
      """
    When I run ":set background=<background>"
    And I run ":Pi"
    Then Pi is idle
    And the screen matches the snapshot "empty-<columns>"
    When I type "Why is the total too low?"
    And I press "<C-s>"
    Then the screen shows "two apples │"
    And Pi is idle
    And the tool "bash" failed with "no tests here"
    And the screen matches the snapshot "folded-<columns>"
    When I go to the transcript
    And I press "<C-w>_zRgg"
    Then the screen matches the snapshot "unfolded-<columns>"
    When I press "3]tK"
    Then the screen matches the snapshot "detail-<columns>"

    Examples:
      | columns | background |
      | 80      | dark       |
      | 80      | light      |
      | 200     | dark       |
      | 200     | light      |
