-- Hands the harness what the guards need, before the editor is gone.
local errors = require("e2e_harness.errors")
local pickers = require("e2e_harness.pickers")
local tell = require("e2e_harness.tell")

local M = {}

local failures_probe = ""
---@type string[]?
local picker_problems

---@return string[]
local function failures()
  local ok, found = pcall(function()
    return vim.tbl_map(function(failure)
      return type(failure) == "string" and failure or vim.inspect(failure)
    end, assert(loadstring(failures_probe, "=failures probe"))() or {})
  end)
  return ok and found or { "its list of failures could not be read: " .. tostring(found) }
end

---Ends the scenario: puts the pickers back, and closes the list of errors that it caused.
function M.prepare()
  if not picker_problems then
    picker_problems = pickers.put_back()
    errors.all()
  end
end

function M.send()
  M.prepare()
  tell("farewell", errors.all(), failures(), picker_problems)
end

---@param probe string a chunk that returns the plugin's own failures
function M.watch(probe)
  failures_probe = probe
  vim.api.nvim_create_autocmd("VimLeave", {
    group = vim.api.nvim_create_augroup("e2e_harness.farewell", {}),
    callback = M.send,
  })
end

return M
