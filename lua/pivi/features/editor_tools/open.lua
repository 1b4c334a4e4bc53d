-- The tool nvim_open.
local buffers = require("pivi.workspace.buffers")
local paths = require("pivi.base.paths")
local reveal = require("pivi.ui.reveal")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

---@param buf integer
---@return integer win
local function window_to_show(buf)
  local win = source.window_for(buf)
  -- The keys of someone who is typing or selecting must not land in another place.
  local in_use = win == vim.api.nvim_get_current_win() and vim.api.nvim_get_mode().mode ~= "n"
  return in_use and source.split(buf, vim.wo[win].diff and source.edge() or { win = win, split = "above" }) or win
end

---@param args {path: string, line?: integer, column?: integer}
---@param caller pivi.WorkspaceCaller
---@return string? result
---@return string? refusal
function M.run(args, caller)
  local buf, problem = buffers.load(text.of(args.path))
  if not buf then
    return nil, ("%s %s."):format(paths.shorten(args.path, caller.workspace.root), problem)
  end
  local win = reveal.if_room(function()
    return window_to_show(buf)
  end)
  if not win then
    return nil, "The editor has no room for another window."
  end
  vim.bo[buf].buflisted = true
  vim.api.nvim_win_call(win, function()
    vim.fn.setpos("''", vim.fn.getpos("."))
  end)
  local line = reveal.show(win, buf, args.line or 1, args.column)
  return ("shown at line %d"):format(line)
end

return M
