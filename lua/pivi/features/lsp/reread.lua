-- A buffer that is read anew, as after a shell command, is closed and opened for its servers. Its errors are then gone
-- for a moment, and what a server pushes meanwhile is no answer to a change.
local config = require("pivi.base.config")
local diagnostics = require("pivi.features.lsp.diagnostics")
local servers = require("pivi.features.lsp.servers")
local tasks = require("pivi.features.lsp.task")

local M = {}

---@type table<integer, {at: number, errors: pivi.LspError[]}?>
local reads = {}

---@param buf integer
---@return boolean
function M.is_recent(buf)
  reads[buf] = reads[buf] and tasks.now() < reads[buf].at + config.lsp_timeout() and reads[buf] or nil
  return reads[buf] ~= nil
end

---@param buf integer
---@return pivi.LspError[] # those that are pushed, and those that may be about to come back
function M.old_errors(buf)
  local errors = diagnostics.pushed(buf)
  return vim.list_extend(errors, M.is_recent(buf) and diagnostics.added(errors, reads[buf].errors) or {})
end

-- :edit detaches the servers, and :checktime does not.
vim.api.nvim_create_autocmd({ "LspDetach", "FileChangedShellPost" }, {
  group = vim.api.nvim_create_augroup("pivi.reread", {}),
  callback = function(event)
    if vim.api.nvim_buf_is_loaded(event.buf) and #servers.list(event.buf) > 0 then
      reads[event.buf] = { errors = M.old_errors(event.buf), at = tasks.now() }
    end
  end,
})

return M
