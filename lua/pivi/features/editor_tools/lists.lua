-- The tools that look at the editor: nvim_buffers and nvim_diagnostics.
local buffers = require("pivi.workspace.buffers")
local diagnostics = require("pivi.workspace.diagnostics")
local listing = require("pivi.base.listing")
local paths = require("pivi.base.paths")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

---@param _ table
---@param caller pivi.WorkspaceCaller
---@return string
function M.buffers(_, caller)
  local win = source.find()
  local listed = vim.tbl_filter(function(buf)
    return vim.bo[buf].buflisted
  end, vim.api.nvim_list_bufs())
  return listing.of(listed, function(buf)
    local options = vim.bo[buf]
    local loaded = vim.api.nvim_buf_is_loaded(buf)
    local facts = { loaded and text.count(vim.api.nvim_buf_line_count(buf), "line") or "not loaded" }
    facts[#facts + 1] = options.filetype ~= "" and options.filetype or nil
    facts[#facts + 1] = options.buftype ~= "" and options.buftype or nil
    facts[#facts + 1] = win and vim.api.nvim_win_get_buf(win) == buf and "current"
      or #vim.fn.win_findbuf(buf) > 0 and "visible"
      or nil
    facts[#facts + 1] = options.modified and "unsaved" or nil
    return ("%s (%s)"):format(buffers.name(buf, caller.workspace.root), table.concat(facts, ", "))
  end, "No buffer is open.")
end

---@param args {path?: string, severity?: string}
---@param caller pivi.WorkspaceCaller
---@return string? result
---@return string? refusal
function M.diagnostics(args, caller)
  local cwd = caller.workspace.root
  local buf
  if text.of(args.path) ~= "" then
    buf = buffers.find(args.path)
    if not buf then
      return nil, paths.shorten(args.path, cwd) .. " is not open in the editor, so it has no diagnostics."
    end
  end
  return diagnostics.list(cwd, buf, args.severity)
end

return M
