-- What the suite's own steps mean in pivi. terminal.lua has the same phrases.
local steps = require("pivi-e2e.steps.v1")

steps.list("Pi runs in the place under test", {
  "the editor is 200 columns by 60 rows",
  "Pi runs in pivi",
  "the editor must not ask to press ENTER",
})
steps.list("I accept the first completion", { 'I press "<C-n><C-y>"' })
steps.list("I submit the text that I was given to edit", { 'I press "<C-s>"' })
steps.list("I send the draft", { 'I press "<C-s>"' })
steps.list("I trust the project for this session", { 'I choose "Trust this session" in the picker' })
steps.list("the draft {string} is between {string} and {string}", { { "the screen shows:", "<2>\n<1>\n<3>" } })
steps.list("the title shows {string}", { 'the screen shows "<1>"' })
steps.list("I am notified of {string} by {string}", { 'the screen shows "<1>"' })
steps.check("the draft's word ultrathink is a rainbow", function()
  local start = assert(vim.api.nvim_get_current_line():find("ultrathink")) - 1
  local function groups(column)
    return vim.tbl_map(function(mark)
      return mark.opts.hl_group
    end, vim.inspect_pos(0, vim.fn.line(".") - 1, column).extmarks)
  end
  return not vim.deep_equal(groups(start), groups(start + 1)), "its first two letters look the same"
end)
