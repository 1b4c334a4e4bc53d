-- The note that each model call gets: where the user is, and what is unsaved.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local source = require("pivi.ui.source")

local M = {}

local MAX_BYTES = 2000
local OPENING = "<editor>\nThe user's Neovim right now (an automatic note, not a message from the user):"
local CLOSING = "</editor>"
local UNSAVED = "Unsaved buffers (read and edit see their text; the shell and grep see the disk):"

---@param _ table
---@param caller pivi.Caller
---@return string
function M.write(_, caller)
  local cwd, lines = caller.session.cwd, { OPENING }
  baseline.take_all(caller.session)
  local win = source.find()
  if win then
    local line, column = unpack(vim.api.nvim_win_get_cursor(win))
    local name = buffers.name(vim.api.nvim_win_get_buf(win), cwd)
    lines[2] = ("Current file: %s, cursor at line %d, column %d"):format(name, line, column + 1)
  end
  local unsaved = vim.tbl_filter(function(buf)
    return vim.bo[buf].modified
  end, buffers.all())
  lines[#lines + 1] = #unsaved > 0 and UNSAVED or "Unsaved buffers: none"
  local room = MAX_BYTES - #table.concat(lines, "\n") - #CLOSING - #"\n- and 100000 more\n"
  for position, buf in ipairs(unsaved) do
    local line = "- " .. buffers.name(buf, cwd)
    room = room - #line - 1
    lines[#lines + 1] = room >= 0 and line or ("- and %d more"):format(#unsaved - position + 1)
    if room < 0 then
      break
    end
  end
  return table.concat(lines, "\n") .. "\n" .. CLOSING
end

return M
