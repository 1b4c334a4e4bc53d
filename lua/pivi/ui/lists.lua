-- Places as a quickfix or location list.
local notify = require("pivi.base.notify")
local reveal = require("pivi.ui.reveal")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

---Adds a list after all others, so that `:colder` still reaches those.
---@param title string
---@param locations pivi.Location[]
---@param win? integer whose location list it is; the quickfix list by default
function M.push(title, locations, win)
  local list = { title = "Pi: " .. text.one_line(title), nr = "$" }
  list.items = vim.tbl_map(function(place)
    local words = text.one_line(place.text or "", 1000)
    return { filename = place.path, lnum = place.line, col = place.column, text = words, type = place.type }
  end, locations)
  if win then
    vim.fn.setloclist(win, {}, " ", list)
  else
    vim.fn.setqflist({}, " ", list)
  end
end

---Adds a quickfix list, and goes to its window.
---@param title string
---@param locations pivi.Location[]
function M.open(title, locations)
  M.push(title, locations)
  vim.cmd.stopinsert()
  local opened = reveal.if_room(function()
    vim.api.nvim_set_current_win(source.to_split() or source.window())
    vim.cmd(("%s copen %d"):format(source.to_split() and "belowright" or "botright", math.min(#locations, 10)))
    return true
  end)
  if not opened then
    notify.warn("no room for the list's window; :cfirst goes to its first place")
  end
end

return M
