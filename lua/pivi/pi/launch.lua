-- The command that starts Pi for a session, and what to say when it does not start.
local arguments = require("pivi.pi.arguments")
local config = require("pivi.base.config")
local text = require("pivi.base.text")

local M = {}

M.INSTALL = "npm install -g @earendil-works/pi-coding-agent"
M.OLDEST_NODE = "22.19"
M.NO_MODEL = "Pi has no model. Use /login in its terminal, then :Pi restart"
M.NO_LOGIN = "Pi has no login. Use /login in its terminal, then :Pi restart"

local ROOT = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h")
local COMPANION = ROOT .. "/companion/index.ts"
-- Pi runs handlers in the order of the extensions.
local FIRST = { "--extension", ROOT .. "/companion/first.ts" }

-- pivi picks the session itself, since it has to check the file before Pi opens it.
local SESSION_CHOICES = { "--continue", "-c", "--resume", "-r", "--session", "--session-id" }

local HELP_TOOLS = "read,grep,find,ls,nvim_help,nvim_buffers,nvim_diagnostics"
local NOT_FOR_HELP =
  vim.split("--fork --name -n --mode --tools -t --exclude-tools -xt --no-tools -nt --no-builtin-tools -nbt", " ")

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
  local named, id = arguments.value(given, { "--session" }), arguments.value(given, { "--session-id" })
  local wanted = type(named) == "string" and named or arguments.value(given, { "--continue", "-c" }) and "" or nil
  return not arguments.value(given, { "--no-session" }) and wanted or nil, type(id) == "string" and id or nil
end

---pivi's flags come first, where no `--` or unfinished flag of the user's can swallow them.
---@return string[]
function M.help_command()
  local own = arguments.without(arguments.without(config.arguments(), SESSION_CHOICES), NOT_FOR_HELP)
  local fixed = { "--mode", "rpc", "--extension", COMPANION, "--no-session", "--no-mcp", "--tools", HELP_TOOLS }
  return vim.iter({ config.command(), FIRST, fixed, own }):flatten():totable()
end

---@param model? string
---@param thinking? string
---@return string[] # a Pi that can only answer
function M.inline_command(model, thinking)
  local own = arguments.without(arguments.without(config.arguments(), SESSION_CHOICES), NOT_FOR_HELP)
  local command = vim.list_extend(config.command(), { "--mode", "rpc", "--no-session", "--no-mcp", "--no-tools" })
  vim.list_extend(command, model and { "--model", model } or {})
  vim.list_extend(command, thinking and { "--thinking", thinking } or {})
  return vim.list_extend(command, arguments.without(own, model and { "--provider", "--model", "--thinking" } or {}))
end

---@param target pivi.Target
---@return string[]
function M.command(target)
  local own = arguments.without(config.arguments(), SESSION_CHOICES)
  if target.file or target.id then
    own = arguments.without(own, { "--fork", "--name", "-n", target.file and "--no-session" })
  end
  if target.model then
    own = arguments.without(own, { "--provider" })
  end
  local command = vim.iter({ config.command(), FIRST, own, { "--mode", "rpc" } }):flatten():totable()
  for _, pair in ipairs({
    { "--extension", COMPANION },
    { "--session", target.file },
    { "--session-id", target.id },
    { "--name", target.name },
    { "--model", target.model },
    { "--thinking", target.thinking },
  }) do
    vim.list_extend(command, pair[2] and pair or {})
  end
  return command
end

---@param code? string the system's error
---@return string
function M.explain_spawn(code)
  local program = config.command()[1]
  if code == "ENOENT" then
    return ("cannot find %s. Install Pi (%s) or set vim.g.pivi_command"):format(program, M.INSTALL)
  end
  return ("cannot run %s (%s). Check vim.g.pivi_command"):format(program, code)
end

---@param exit pivi.Exit
---@return string
function M.describe_exit(exit)
  return exit.reason or exit.signal ~= 0 and "signal " .. exit.signal or "exit code " .. exit.code
end

---@param log string
---@return string # its last lines
function M.log_tail(log)
  local lines = text.lines(vim.trim((text.plain(log):gsub("[%z\1-\8\11-\31]", " "))))
  return table.concat(lines, "\n", math.max(#lines - 7, 1))
end

---Pi's own advice, /login, is of no use in the editor.
---@param refusal string why Pi refused a command
---@return string
function M.explain_refusal(refusal)
  if refusal:find("^No model selected") or refusal:find("^No API key found for the selected model") then
    return M.NO_MODEL
  elseif refusal:find("^No API key found for") or refusal:find("^Authentication failed for") then
    return M.NO_LOGIN
  end
  return refusal
end

---@param log string
---@return string? # the version of the Node whose crash this is
local function crashed_node(log)
  local version = log:match("Node%.js v(%d+%.%d+)")
  -- Before 17, Node does not name itself under a stack trace.
  if not version and log:find("internal/modules/", 1, true) and vim.fn.executable("node") == 1 then
    return vim.fn.system({ "node", "--version" }):match("^v(%d+%.%d+)")
  end
  return version
end

---@param exit pivi.Exit
---@param log string Pi's stderr
---@return string
function M.explain_failed_start(exit, log)
  local node = crashed_node(log)
  if exit.code == 127 and log:find("node", 1, true) then
    return ("Pi cannot find Node. Put Node %s or newer on PATH"):format(M.OLDEST_NODE)
  elseif node and vim.version.lt(node, M.OLDEST_NODE) then
    return ("Node %s is too old for Pi. Put Node %s or newer on PATH"):format(node, M.OLDEST_NODE)
  elseif log:find("No models available", 1, true) then
    return M.NO_MODEL
  end
  return vim.trim(("Pi did not start (%s)\n%s"):format(M.describe_exit(exit), M.log_tail(log)))
end

return M
