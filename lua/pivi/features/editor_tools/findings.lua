-- The tool nvim_findings. Every list is a new one, and diagnostics have a namespace of their own.
local diagnostics = require("pivi.workspace.diagnostics")
local lists = require("pivi.ui.lists")
local paths = require("pivi.base.paths")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

local namespace = vim.api.nvim_create_namespace("pivi.findings")

local TYPES = { error = "E", warning = "W", info = "I", hint = "N" }

---@class pivi.Finding
---@field path string
---@field line integer
---@field column? integer
---@field message string
---@field severity? string

---@param findings pivi.Finding[]
local function set_diagnostics(findings)
  local by_buffer = vim.defaulttable()
  for _, finding in ipairs(findings) do
    table.insert(by_buffer[vim.fn.bufadd(finding.path)], {
      lnum = finding.line - 1,
      col = (finding.column or 1) - 1,
      message = text.whole(finding.message):gsub("%z", " "),
      severity = diagnostics.SEVERITIES[finding.severity] or diagnostics.SEVERITIES.warning,
      source = "Pi",
    })
  end
  vim.diagnostic.reset(namespace)
  for buf, own in pairs(by_buffer) do
    vim.diagnostic.set(namespace, buf, own)
  end
end

---@param args {destination?: string, title?: string, findings: pivi.Finding[]}
---@param caller pivi.WorkspaceCaller
---@return string? result
---@return string? refusal
function M.hand_over(args, caller)
  local locations = {}
  local count = text.count(#args.findings, "finding")
  for position, finding in ipairs(args.findings) do
    local path = finding.path
    if path:find("%z") or (vim.fn.filereadable(path) == 0 and vim.fn.bufloaded(path) == 0) then
      local name = paths.shorten(path, caller.workspace.root)
      return nil, ("%s, in finding %d, does not exist. Nothing was listed."):format(name, position)
    end
    locations[position] = vim.tbl_extend("force", finding, { text = finding.message, type = TYPES[finding.severity] })
  end
  local title = text.of(args.title) ~= "" and args.title or "findings"
  if args.destination == "diagnostics" then
    set_diagnostics(args.findings)
    return count .. " shown as diagnostics"
  elseif args.destination == "location_list" then
    lists.push(title, locations, source.window())
    return count .. " in the location list (:lfirst)"
  end
  lists.push(title, locations)
  return count .. " in the quickfix list (:cfirst)"
end

return M
