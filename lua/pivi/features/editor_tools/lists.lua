-- The tools that look at the editor: nvim_buffers and nvim_diagnostics.
local buffers = require("pivi.workspace.buffers")
local listing = require("pivi.base.listing")
local paths = require("pivi.base.paths")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

M.SEVERITIES = { error = 1, warning = 2, info = 3, hint = 4 }
local SEVERITY_NAMES = { "error", "warning", "info", "hint" }

---@param _ table
---@param caller pivi.Caller
---@return string
function M.buffers(_, caller)
  local win = source.find()
  local listed = vim.tbl_filter(function(buf)
    return vim.bo[buf].buflisted
  end, vim.api.nvim_list_bufs())
  return listing.of(listed, function(buf)
    local options, loaded = vim.bo[buf], vim.api.nvim_buf_is_loaded(buf)
    local facts = { loaded and text.count(vim.api.nvim_buf_line_count(buf), "line") or "not loaded" }
    facts[#facts + 1] = options.filetype ~= "" and options.filetype or nil
    facts[#facts + 1] = options.buftype ~= "" and options.buftype or nil
    facts[#facts + 1] = win and vim.api.nvim_win_get_buf(win) == buf and "current"
      or #vim.fn.win_findbuf(buf) > 0 and "visible"
      or nil
    facts[#facts + 1] = options.modified and "unsaved" or nil
    return ("%s (%s)"):format(buffers.name(buf, caller.session.cwd), table.concat(facts, ", "))
  end, "No buffer is open.")
end

---@param cwd string
---@param buf? integer every buffer by default
---@param severity? string the mildest to list
---@return string
function M.list_diagnostics(cwd, buf, severity)
  local list = vim.tbl_filter(function(diagnostic)
    return vim.api.nvim_buf_is_valid(diagnostic.bufnr)
  end, vim.diagnostic.get(buf, { severity = { min = M.SEVERITIES[severity] or M.SEVERITIES.hint } }))
  table.sort(list, function(a, b)
    for _, field in ipairs({ "severity", "bufnr", "lnum", "col", "message" }) do
      if a[field] ~= b[field] then
        return a[field] < b[field]
      end
    end
    return false
  end)
  return listing.of(list, function(found)
    local origin = found.source and (" [%s]"):format(text.one_line(tostring(found.source))) or ""
    local place = ("%s:%d:%d"):format(buffers.name(found.bufnr, cwd), found.lnum + 1, found.col + 1)
    return ("%s: %s: %s%s"):format(place, SEVERITY_NAMES[found.severity], text.one_line(found.message, 500), origin)
  end, "No diagnostics.")
end

---@param args {path?: string, severity?: string}
---@param caller pivi.Caller
---@return string? result
---@return string? refusal
function M.diagnostics(args, caller)
  local cwd, buf = caller.session.cwd, nil
  if text.of(args.path) ~= "" then
    buf = buffers.find(args.path)
    if not buf then
      return nil, paths.shorten(args.path, cwd) .. " is not open in the editor, so it has no diagnostics."
    end
  end
  return M.list_diagnostics(cwd, buf, args.severity)
end

return M
