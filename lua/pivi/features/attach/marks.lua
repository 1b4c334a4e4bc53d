-- Colours the mentions in a draft that name something, so that the user sees what will be attached.
local attach = require("pivi.features.attach")
local mentions = require("pivi.features.attach.mentions")
local shell = require("pivi.session.shell")

local M = {}

local MAX_MARKS = 100

local namespace = vim.api.nvim_create_namespace("pivi.mentions")

---@param session pivi.Session
---@param buf integer its prompt's
---@param lines string[]
function M.paint(session, buf, lines)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  if shell.is_command(lines[1]) then
    return
  end
  for _, mention in ipairs(vim.list_slice(mentions.find(lines), 1, MAX_MARKS)) do
    if attach.look_up(mention, session.workspace.root) then
      local mark = { end_col = mention.stop, hl_group = "PiviPath" }
      vim.api.nvim_buf_set_extmark(buf, namespace, mention.row, mention.start, mark)
    end
  end
end

return M
