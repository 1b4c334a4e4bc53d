-- The one notice of a question that waits, given so that it neither disturbs a command line nor is wiped unseen.
local notify = require("pivi.base.notify")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")

local M = {}

---@param events string|string[]
---@param action fun()
local function after(events, action)
  vim.api.nvim_create_autocmd(events, {
    once = true,
    callback = function()
      scheduler.outside(action)
    end,
  })
end

---Puts the notice back in the message line, once 'showmode' has given that up.
---@param message string
---@param waits fun(): boolean
local function show_again(message, waits)
  after("ModeChanged", function()
    if waits() and vim.fn.mode(true) ~= "n" and vim.fn.mode(true) ~= "nt" then
      show_again(message, waits)
    elseif waits() then
      vim.cmd.redraw()
      vim.api.nvim_echo({ { text.fit("pivi: " .. message, vim.v.echospace), "WarningMsg" } }, false, {})
    end
  end)
end

---@param message string
---@param waits fun(): boolean
function M.give(message, waits)
  if vim.fn.getcmdtype() ~= "" then
    after("CmdlineLeave", function()
      if waits() then
        M.give(message, waits)
      end
    end)
    return
  end
  notify.brief("warning", message)
  if vim.o.showmode and vim.fn.mode() ~= "n" then
    show_again(message, waits)
  end
end

return M
