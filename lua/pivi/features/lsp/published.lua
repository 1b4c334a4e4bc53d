-- Hears which server has pushed diagnostics for which version of a buffer. DiagnosticChanged tells neither,
-- so a client's handler is wrapped while an edit is under way.
local tasks = require("pivi.features.lsp.task")

local M = {}

local METHOD = "textDocument/publishDiagnostics"

---@class pivi.Listener
---@field versions table<string, integer> the newest that was heard of, for each client and file
---@field last number when anything was last heard
---@field on_heard? fun(buf: integer, version: integer)

---@type table<pivi.Listener, true>
local listeners = setmetatable({}, { __mode = "k" })

---@type table<vim.lsp.Client, table> each one's own handlers
local wrapped = {}

---@param client vim.lsp.Client
---@param path string
---@return string
local function key(client, path)
  return client.id .. path
end

---@param client vim.lsp.Client
---@param params lsp.PublishDiagnosticsParams
local function hear(client, params)
  local path = vim.uri_to_fname(params.uri)
  local buf = vim.iter(pairs(client.attached_buffers)):find(function(attached)
    return vim.api.nvim_buf_is_valid(attached) and vim.api.nvim_buf_get_name(attached) == path
  end)
  for listener in pairs(buf and listeners or {}) do
    local version = tonumber(params.version) or vim.lsp.util.buf_versions[buf]
    listener.versions[key(client, path)] = version
    listener.last = tasks.now()
    if listener.on_heard then
      listener.on_heard(buf, version)
    end
  end
end

---@param clients vim.lsp.Client[]
---@param listener? pivi.Listener one that is to hear these too
---@return pivi.Listener
function M.listen(clients, listener)
  listener = listener or { versions = {}, last = 0 }
  listeners[listener] = true
  for _, client in ipairs(clients) do
    if not wrapped[client] then
      local own = client.handlers
      local function handler(failure, params, ...)
        local handle = own[METHOD] or vim.lsp.handlers[METHOD]
        handle(failure, params, ...)
        hear(client, params)
      end
      wrapped[client] = own
      client.handlers = setmetatable({ [METHOD] = handler }, { __index = own, __newindex = own })
    end
  end
  return listener
end

---@param listener pivi.Listener
---@param client vim.lsp.Client
---@param buf integer
---@return boolean # whether the client has spoken of the buffer's present text
function M.is_current(listener, client, buf)
  local version = vim.api.nvim_buf_is_loaded(buf) and listener.versions[key(client, vim.api.nvim_buf_get_name(buf))]
  return version and version >= vim.lsp.util.buf_versions[buf] or false
end

---@param listener pivi.Listener
function M.stop(listener)
  listeners[listener] = nil
  for client, own in pairs(next(listeners) and {} or wrapped) do
    client.handlers = own
    wrapped[client] = nil
  end
end

return M
