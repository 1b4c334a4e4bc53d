-- The one notice of something that waits for the user, given so that it neither disturbs a command line nor is wiped unseen.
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
      vim.api.nvim_echo({ { text.fit("pivi: " .. text.one_line(message), vim.v.echospace), "WarningMsg" } }, false, {})
    end
  end)
end

---@param level "info"|"warning"
---@param message string
---@param waits fun(): boolean
function M.give(level, message, waits)
  if vim.fn.getcmdtype() ~= "" then
    after("CmdlineLeave", function()
      if waits() then
        M.give(level, message, waits)
      end
    end)
    return
  end
  notify.brief(level, message)
  if vim.o.showmode and vim.o.cmdheight > 0 and vim.fn.mode() ~= "n" then
    show_again(message, waits)
  end
end

return M
