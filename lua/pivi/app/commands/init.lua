-- The `:Pi` command: finds the subcommand, checks its argument and completes it.
local attention = require("pivi.ui.attention")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")
local slash = require("pivi.session.slash")
local talk = require("pivi.app.commands.talk")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Subcommand
---@field run fun(argument: string, command?: vim.api.keyset.create_user_command.command_args)
---@field argument? string as the help writes it: {required} or [optional]
---@field range? boolean
---@field complete? fun(lead: string): string[]

---@type table<string, pivi.Subcommand>
M.subcommands = vim.tbl_extend(
  "error",
  talk.subcommands,
  require("pivi.app.commands.attach").subcommands,
  require("pivi.app.commands.copies").subcommands,
  require("pivi.app.commands.history").subcommands,
  require("pivi.app.commands.inspect").subcommands,
  require("pivi.app.commands.sessions").subcommands,
  require("pivi.app.commands.settings").subcommands,
  require("pivi.app.commands.workspace").subcommands
)

-- Like a message or a start, these may make an extension ask something.
local SENDING = { "clone", "compact", "model", "name", "new", "thinking" }

---@param subcommand pivi.Subcommand
---@param name string
---@param argument string
---@param command? vim.api.keyset.create_user_command.command_args
local function run(subcommand, name, argument, command)
  local before = registry.active()
  local generation = before and before.generation
  local was_busy = before and before:is("busy")
  subcommand.run(argument, command)
  local session = registry.active()
  local started = session and not session:is("ready") and (session ~= before or session.generation ~= generation)
  if session and (started or not was_busy and vim.list_contains(SENDING, name)) then
    attention.sent_to(session)
  end
end

---@param name string
---@param argument string
---@param command? vim.api.keyset.create_user_command.command_args
function M.call(name, argument, command)
  local subcommand = M.subcommands[name:lower()]
  if not subcommand then
    notify.error(("no subcommand %s; see :help :Pi"):format(text.one_line(name, 24)))
  elseif argument ~= "" and not subcommand.argument then
    notify.error((":Pi %s takes no argument"):format(name))
  elseif argument == "" and vim.startswith(subcommand.argument or "", "{") then
    notify.error(("usage: :Pi %s %s"):format(name, subcommand.argument))
  elseif command and command.range > 0 and not subcommand.range then
    notify.error((":Pi %s takes no range"):format(name))
  else
    run(subcommand, name:lower(), argument, command)
  end
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, argument = vim.trim(command.args):match("^(%S*)%s*(.*)$")
  if vim.fn.getcmdwintype() ~= "" then
    notify.error("close the command-line window first")
  elseif vim.startswith(name, "/") then
    talk.send({ text = vim.trim(command.args), kind = "steer", only_command = true })
  else
    M.call(name == "" and "prompt" or name, argument, command)
  end
end

---@param name string of a subcommand
---@param typed string
---@param lead string the same, as on the command line
---@return string[] # the arguments that start so; for a model, then those that hold it
function M.arguments(name, typed, lead)
  local complete = (M.subcommands[name] or {}).complete
  local starting = {}
  local holding = {}
  for _, candidate in ipairs(complete and complete(lead) or {}) do
    local at = candidate:find(typed, 1, true)
    if at == 1 or at and name == "model" then
      table.insert((at == 1 or candidate:find("/" .. typed, 1, true)) and starting or holding, candidate)
    end
  end
  return vim.list_extend(starting, holding)
end

---@param lead string
---@param line string up to the cursor
---@return string[]
function M.complete(lead, line)
  local name = line:match("Pi%s+(%S+)%s")
  local session = registry.active()
  local candidates = {}
  if name then
    local twin = session and name:find("^/") and slash.subcommand_for(session, name:sub(2), true)
    return M.arguments(twin or name:lower(), lead, lead)
  elseif not vim.startswith(lead, "/") then
    candidates = vim.tbl_keys(M.subcommands)
    table.sort(candidates)
  elseif session then
    for _, command in ipairs(slash.offers(session)) do
      candidates[#candidates + 1] = "/" .. command.name
    end
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
