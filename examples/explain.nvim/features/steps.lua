-- This plugin's own steps, for --steps.
local steps = require("pivi-e2e.steps.v1")

steps.list("I ask about line {int}", { 'I press "<1>GVgK"' }, "Selects the line, and presses the key from init.lua.")

steps.check("the explanation is {string}", function(text)
  local float = assert(vim.b.lsp_floating_preview, "no explanation is open")
  local shown = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, true), "\n")
  assert(shown == text, "the explanation is " .. vim.inspect(shown))
end, "The floating window holds exactly the text.")
