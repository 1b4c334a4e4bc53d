-- Hands the harness what the guards need, before the editor is gone.
local errors = require("e2e_harness.errors")
local error_times = require("e2e_harness.error_times")
local pickers = require("e2e_harness.pickers")
local notify_harness = require("e2e_harness.notify_harness")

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
  notify_harness("findings", errors.all(), failures(), picker_problems, error_times.all())
end

---@param probe string a chunk that returns the plugin's own failures
function M.watch(probe)
  failures_probe = probe
  local group = vim.api.nvim_create_augroup("e2e_harness.findings", {})
  vim.api.nvim_create_autocmd("ExitPre", { group = group, callback = errors.reopen })
  -- Before each round of hooks, in case one ends the editor, and once more after all of them.
  vim.api.nvim_create_autocmd("VimLeave", { group = group, callback = M.send })
  vim.api.nvim_create_autocmd("VimLeavePre", {
    group = group,
    callback = function()
      M.send()
      errors.reopen()
      vim.api.nvim_create_autocmd("VimLeave", { group = group, callback = M.send })
    end,
  })
  local exit = os.exit
  rawset(os, "exit", function(...)
    pcall(M.send) -- It cannot in a fast callback.
    exit(...)
  end)
end

return M
