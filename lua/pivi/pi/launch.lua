-- Starts the Pi of an agent.
local arguments = require("pivi.pi.arguments")
local bridge = require("pivi.pi.bridge")
local config = require("pivi.base.config")
local explain = require("pivi.pi.explain")
local transport = require("pivi.pi.transport")

local M = {}

local ROOT = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h")
local COMPANION = ROOT .. "/companion/index.ts"
-- Pi runs handlers in the order of the extensions.
local FIRST = { "--extension", ROOT .. "/companion/first.ts" }

-- pivi picks the session itself, since it has to check the file before Pi opens it.
local SESSION_CHOICES = { "--continue", "-c", "--resume", "-r", "--session", "--session-id" }

local STORING_FLAGS = { "--fork", "--name", "-n" }
local TOOL_FLAGS = vim.split("--tools -t --exclude-tools -xt --no-tools -nt --no-builtin-tools -nbt", " ")

---@class pivi.Target which conversation a child is to have
---@field file? string a stored session
---@field id? string an empty one
---@field name? string
---@field model? string
---@field thinking? string

---@return string? # the session that `vim.g.pivi_arguments` asks for, as `:Pi resume` takes it
---@return string? id that it asks for with `--session-id`
function M.requested_session()
  local given = config.arguments()
  local named = arguments.value(given, { "--session" })
  local id = arguments.value(given, { "--session-id" })
  local wanted = type(named) == "string" and named or arguments.value(given, { "--continue", "-c" }) and "" or nil
  return not arguments.value(given, { "--no-session" }) and wanted or nil, type(id) == "string" and id or nil
end

---@param agent pivi.Agent
---@param target pivi.Target
---@return string[] # the user's arguments, less those that would undo pivi's
local function users_arguments(agent, target)
  local dropped = {
    SESSION_CHOICES,
    (not agent.stored or target.file or target.id) and STORING_FLAGS or {},
    target.file and { "--no-session" } or {},
    target.model and { "--provider" } or {},
    agent.tools and TOOL_FLAGS or {},
      -- These would come after pivi's, and win.
    not agent.stored and { "--mode", target.model and { "--model", "--thinking" } or {} } or {},
  }
  return arguments.without(config.arguments(), vim.iter(dropped):flatten(2):totable())
end

---@param agent pivi.Agent
---@param target pivi.Target
---@return string[]
local function own_arguments(agent, target)
  local own = { "--mode", "rpc" }
  vim.list_extend(own, agent.companion and { "--extension", COMPANION } or {})
  vim.list_extend(own, agent.stored and {} or { "--no-session" })
  vim.list_extend(own, agent.tools or {})
  for _, pair in ipairs({
    { "--session", target.file },
    { "--session-id", target.id },
    { "--name", target.name },
    { "--model", target.model },
    { "--thinking", target.thinking },
  }) do
    vim.list_extend(own, pair[2] and pair or {})
  end
  return own
end

---Where pivi's flags restrict an agent they come first, so that no unfinished flag of the user's can swallow them.
---@param agent pivi.Agent
---@param target pivi.Target
---@return string[]
local function command_for(agent, target)
  local users = users_arguments(agent, target)
  local own = own_arguments(agent, target)
  local ordered = agent.stored and { users, own } or { own, users }
  return vim.iter({ config.command(), agent.companion and FIRST or {}, ordered }):flatten(2):totable()
end

---@class pivi.LaunchOptions
---@field label string names the child in `failures()`
---@field cwd string
---@field env? table<string, string> for an agent without the companion: added to Neovim's own
---@field context? table for an agent with the companion: as `bridge.admit` takes it
---@field on_record fun(record: table)
---@field on_exit fun(exit: pivi.Exit) not called after `stop`

---@param agent pivi.Agent
---@param target pivi.Target
---@param options pivi.LaunchOptions
---@return pivi.Child? child
---@return string? problem for the user
function M.start(agent, target, options)
  ---@type string?
  local problem = config.problems()[1]
  local env = options.env
  if agent.companion and not problem then
    env, problem = bridge.admit(agent, options.label, options.context)
  end
  if problem then
    return nil, problem
  end
  local child, code = transport.spawn({
    command = command_for(agent, target),
    cwd = options.cwd,
    env = env,
    label = options.label,
    on_record = options.on_record,
    on_exit = options.on_exit,
  })
  if child then
    return child
  end
  return nil, vim.uv.fs_stat(options.cwd) and explain.no_spawn(code) or ("the folder %s is gone"):format(options.cwd)
end

return M
