-- One window that keeps to what Pi reads and edits. Closing it ends the following.
local buffers = require("pivi.workspace.buffers")
local notify = require("pivi.base.notify")
local reveal = require("pivi.ui.reveal")
local scratch = require("pivi.base.scratch")
local source = require("pivi.ui.source")

local M = {}

---A variable marks it, so that it outlasts `:Pi reload`.
---@return integer? win
function M.window()
  return vim.iter(vim.api.nvim_list_wins()):find(function(win)
    return vim.w[win].pivi_follow
  end)
end

function M.toggle()
  local win = M.window()
  if win then
    vim.w[win].pivi_follow = nil
    -- It stays, as an ordinary window, if it is the last or has unsaved text that cannot be hidden.
    pcall(vim.api.nvim_win_close, win, false)
    return
  end
  local buf = scratch.buffer()
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, { "This window follows what Pi reads and edits." })
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modifiable = false
  win = reveal.if_room(function()
    local beside = source.to_split()
    if not beside and source.find() then
      return source.split(buf, source.edge())
    end
    beside = beside or source.window()
    local wide = vim.api.nvim_win_get_width(beside) > 4 * vim.api.nvim_win_get_height(beside)
    return source.split(buf, { win = beside, split = wide and "right" or "below" })
  end)
  if not win then
    vim.api.nvim_buf_delete(buf, { force = true })
    return notify.warn("no room for another window")
  end
  vim.w[win].pivi_follow = true
end

---@param place pivi.Location
function M.go_to(place)
  local win = M.window()
  -- While the user is in it, its cursor is the user's.
  if not win or win == vim.api.nvim_get_current_win() then
    return
  end
  local buf = buffers.load(place.path)
  if buf and reveal.can_show(win, buf) then
    reveal.show(win, buf, place.line)
  end
end

return M
