local background = require("support.background")
local prompts = require("pivi.session.draft.prompts")
local recall = require("pivi.session.draft.recall")
local spec = require("support.spec")

local function stored()
  return prompts.all(vim.fn.getcwd(), error)
end

spec.it("stores a sent prompt once the command has returned", function()
  recall.add_sent(vim.fn.getcwd(), "Hello")
  spec.equal(stored(), {})
  background.wait_until_idle()
  spec.equal(stored(), { "Hello" })
end)

spec.it("stores it at once if the editor leaves first", function()
  recall.add_sent(vim.fn.getcwd(), "Hello")
  vim.api.nvim_exec_autocmds("VimLeavePre", {})
  spec.equal(stored(), { "Hello" })
end)
