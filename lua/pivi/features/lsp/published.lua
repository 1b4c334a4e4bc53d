-- Hears which server has pushed diagnostics for which version of a buffer. DiagnosticChanged tells neither,
-- so a client's handler is wrapped while an edit is under way, and while its errors may still come.
local failures = require("pivi.base.failures")
local habits = require("pivi.features.lsp.habits")
local reread = require("pivi.features.lsp.reread")
local tasks = require("pivi.features.lsp.task")

local M = {}

-- A server may push its findings in parts: syntax first, or one file after another.
M.QUIET_MS = 250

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
---@param pushes table<integer, pivi.Push> its last on each buffer
---@param handle fun() as the user has it
local function hear(client, params, pushes, handle)
  local path = vim.uri_to_fname(params.uri)
  local buf = vim.iter(pairs(client.attached_buffers)):find(function(attached)
    return vim.api.nvim_buf_is_valid(attached) and vim.api.nvim_buf_get_name(attached) == path
  end)
  local named = tonumber(params.version)
  local version = buf and (named or vim.lsp.util.buf_versions[buf]) or 0
  if buf then
    local namespace = vim.lsp.diagnostic.get_namespace(client.id, false)
    local earlier = pushes[buf] or { empty = not next(vim.diagnostic.count(buf, { namespace = namespace })) }
    pushes[buf] = { version = version, empty = type(params.diagnostics) == "table" and not params.diagnostics[1] }
    if not reread.is_recent(buf) then
      habits.learn(client, earlier, pushes[buf], named ~= nil)
    end
  end
  handle()
  local about = buf or vim.fn.bufexists(path) == 1 and vim.fn.bufadd(path)
  for listener in pairs(about and listeners or {}) do
    if buf then
      listener.versions[key(client, path)] = version
      listener.last = tasks.now()
    end
    if listener.on_heard then
      failures.protect("pivi", "pushed diagnostics", function()
        listener.on_heard(about, version)
      end)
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
      local pushes = {}
      local function handler(failure, params, context, settings)
        hear(client, params, pushes, function()
          (own[METHOD] or vim.lsp.handlers[METHOD])(failure, params, context, settings)
        end)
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
