-- Serves the companion of every child over one private socket. docs/dev/plugin.md describes the exchange.
local config = require("pivi.base.config")
local connections = require("pivi.pi.bridge.connection")

local M = {}

-- A socket's path holds about 104 bytes.
local MAX_TEMPORARY_FOLDER_BYTES = 70

---@type table<any, pivi.Operation>
local operations = {}

---@type table<string, pivi.Grant>
local grants = {}

---@type {pipe: uv.uv_pipe_t, folder: string, path: string}?
local server

---@param token any
---@param connection pivi.Connection
---@return pivi.Grant?
local function claim(token, connection)
  local grant = grants[token]
  if grant and not grant.connection then
    grant.connection = connection
    return grant
  end
end

---@return string? problem
local function listen()
  local parent = vim.uv.os_tmpdir() or "/tmp"
  parent = #parent <= MAX_TEMPORARY_FOLDER_BYTES and parent or "/tmp"
  -- mkdtemp gives the folder mode 0700.
  local folder, problem = vim.uv.fs_mkdtemp(parent .. "/pivi-XXXXXX")
  if not folder then
    return problem
  end
  local pipe = assert(vim.uv.new_pipe())
  local path = folder .. "/bridge"
  server = { pipe = pipe, folder = folder, path = path }
  problem = select(2, pipe:bind(path))
  if not problem then
    local _, refusal = pipe:listen(16, function()
      local client = assert(vim.uv.new_pipe())
      pipe:accept(client)
      connections.serve(client, claim)
    end)
    problem = refusal
  end
  if problem then
    M.close()
  end
  return problem
end

---@param served table<any, pivi.Operation> by name
function M.serve(served)
  operations = served
end

---Ends every connection, and removes the socket.
function M.close()
  grants = {}
  connections.close_all()
  if server then
    server.pipe:close()
    vim.uv.fs_unlink(server.path)
    vim.uv.fs_rmdir(server.folder)
    server = nil
  end
end

---Takes back the token that was made for a context. The socket goes with the last one.
---@param context table
function M.revoke(context)
  for token, grant in pairs(grants) do
    if grant.context == context then
      grants[token] = nil
      if grant.connection then
        grant.connection:close()
      end
    end
  end
  if next(grants) == nil then
    M.close()
  end
end

---Asks the companion of the child that was admitted with a context.
---@param context table
---@param name string
---@param args table
---@param on_answer fun(result: any, problem?: string) in a fast callback; never, if the child goes first
---@return boolean sent
function M.ask(context, name, args, on_answer)
  for _, grant in pairs(grants) do
    if grant.context == context and grant.connection then
      return grant.connection:ask(name, args, on_answer)
    end
  end
  return false
end

---Makes a token for one child.
---@param agent pivi.Agent
---@param label string names the child in `failures()`
---@param context table its fields reach each operation, as those of the caller
---@return table<string, string>? environment for that child
---@return string? problem
function M.admit(agent, label, context)
  local problem = not server and listen()
  if not server then
    return nil, "cannot open the editor's socket: " .. problem
  end
  local token = vim.text.hexencode(assert(vim.uv.random(16)))
  grants[token] = { label = label, read_only = agent.read_only, context = context, operations = operations }
  local grant = {
    socket = server.path,
    token = token,
    role = agent.name,
    timeout = config.bridge_timeout(),
    askBefore = config.ask_before(),
    editor = vim.uv.os_getpid(),
  }
  return { PIVI_BRIDGE = vim.json.encode(grant) }
end

return M
