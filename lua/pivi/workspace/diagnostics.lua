-- The editor's diagnostics, as a list for the model.
local buffers = require("pivi.workspace.buffers")
local listing = require("pivi.base.listing")
local text = require("pivi.base.text")

local M = {}

M.SEVERITIES = { error = 1, warning = 2, info = 3, hint = 4 }
local SEVERITY_NAMES = { "error", "warning", "info", "hint" }

---@param cwd string
---@param buf? integer every buffer by default
---@param severity? string the mildest to list
---@return string
function M.list(cwd, buf, severity)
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

return M
