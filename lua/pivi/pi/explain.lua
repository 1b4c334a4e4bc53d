-- What to tell the user when Pi does not start, ends or refuses.
local config = require("pivi.base.config")
local text = require("pivi.base.text")

local M = {}

M.INSTALL = "npm install -g @earendil-works/pi-coding-agent"
M.OLDEST_NODE = "22.19"
M.NO_MODEL = "Pi has no model. Log in with :Pi /login"
M.NO_LOGIN = "Pi has no login. Log in with :Pi /login"

---@param code? string the system's error
---@return string
function M.no_spawn(code)
  local program = config.command()[1]
  if code == "ENOENT" then
    return ("cannot find %s. Install Pi (%s) or set vim.g.pivi_command"):format(program, M.INSTALL)
  end
  return ("cannot run %s (%s). Check vim.g.pivi_command"):format(program, code)
end

---@param exit pivi.Exit
---@return string
function M.exit(exit)
  return exit.reason or exit.signal ~= 0 and "signal " .. exit.signal or "exit code " .. exit.code
end

---@param log string
---@return string # its last lines
function M.log_tail(log)
  local lines = text.lines(vim.trim((text.plain(log):gsub("[%z\1-\8\11-\31]", " "))))
  return table.concat(lines, "\n", math.max(#lines - 7, 1))
end

---Pi's own advice takes many lines.
---@param refusal string why Pi refused a command
---@return string
function M.refusal(refusal)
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
function M.failed_start(exit, log)
  local node = crashed_node(log)
  if exit.code == 127 and log:find("node", 1, true) then
    return ("Pi cannot find Node. Put Node %s or newer on PATH"):format(M.OLDEST_NODE)
  elseif node and vim.version.lt(node, M.OLDEST_NODE) then
    return ("Node %s is too old for Pi. Put Node %s or newer on PATH"):format(node, M.OLDEST_NODE)
  elseif log:find("No models available", 1, true) then
    return M.NO_MODEL
  end
  return vim.trim(("Pi did not start (%s)\n%s"):format(M.exit(exit), M.log_tail(log)))
end

return M
