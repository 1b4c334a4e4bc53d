-- Slash commands. Pi's terminal has some of its own, which in RPC mode would reach the model as text.
local events = require("pivi.session.events")
local questions = require("pivi.session.questions")
local scheduler = require("pivi.base.scheduler")

local M = {}

---The `:Pi` subcommand that does the same.
M.twins = {
  clone = "clone",
  compact = "compact",
  copy = "copy",
  export = "export",
  fork = "fork",
  hotkeys = "keys",
  import = "import",
  model = "model",
  name = "name",
  new = "new",
  quit = "stop",
  reload = "reload",
  resume = "prior",
  thinking = "thinking",
  tree = "tree",
}

---The twins that need no stored session.
local FOR_ANY_AGENT = { copy = true, hotkeys = true }

---The companion's command for a move in the tree, and the type of the entry that it stores. It is not for users.
M.MOVE = "pivi-move"
---Nor is this one.
M.EXPORT = "pivi-export"

---The commands that Pi's own code runs, in a window of the editor.
local OF_THE_TERMINAL = {
  bug = "Report a bug to Pi's makers",
  changelog = "What is new in Pi",
  debug = "Write Pi's debug log",
  login = "Log in to a provider",
  logout = "Remove a login",
  ["scoped-models"] = "Choose the models that Pi cycles through",
  session = "This session's file, tokens and cost",
  settings = "Change Pi's settings",
  share = "Upload this session",
  trust = "Decide whether Pi trusts this project",
}
-- Pi's terminal would send any other to the model, if it had an argument.
local TAKES_ARGUMENT = { bug = true, login = true }

---@param session pivi.Session
---@param name? string
---@return {name: string, source: string}?
local function find(session, name)
  return vim.iter(session.info.commands):find(function(command)
    return command.name == name
  end)
end

---@param session pivi.Session
---@param text string
---@return boolean # whether it runs at once and starts no run by itself
function M.is_extension_command(session, text)
  return (find(session, text:match("^/(%S+)")) or {}).source == "extension"
end

---@param session pivi.Session
---@return boolean # whether Pi will soon list its commands and models, with no answer from the user
function M.are_coming(session)
  return session:is("starting") and not questions.any_of(session)
end

---@param session pivi.Session
---@param name string
---@param has_argument boolean
---@return string? # the subcommand of `:Pi` that runs in its place
function M.subcommand_for(session, name, has_argument)
  local builtin = name:lower()
  if not find(session, name) and (session.agent.stored or FOR_ANY_AGENT[builtin]) then
    return builtin == "resume" and has_argument and "resume" or M.twins[builtin]
  end
end

---Deals with a message that must not go to Pi.
---@param session pivi.Session
---@param message pivi.Message
---@return boolean handled
---@return string? refusal
function M.intercept(session, message)
  local name, argument = message.text:match("^/(%S*)%s*(.*)$")
  if find(session, name) then
    -- Pi looks for a space after the name, not for a newline.
    message.text = vim.trim(("/%s %s"):format(name, argument))
    return false
  end
  local builtin = name and name:lower()
  if (M.twins[builtin] or OF_THE_TERMINAL[builtin]) and not (session.agent.stored or FOR_ANY_AGENT[builtin]) then
    return false, ("%s has no /%s"):format(session.label, builtin)
  elseif M.twins[builtin] then
    local release = session:begin("requesting")
    local subcommand = M.subcommand_for(session, name, argument ~= "")
    scheduler.outside(function()
      events.emit("subcommand", session, subcommand, argument)
      release()
    end)
    return true
  elseif OF_THE_TERMINAL[builtin] and argument ~= "" and not TAKES_ARGUMENT[builtin] then
    return false, ("/%s takes no argument"):format(builtin)
  elseif OF_THE_TERMINAL[builtin] then
    events.emit("terminal_command", session, vim.trim(("/%s %s"):format(builtin, argument)))
    return true
  end
  return false, message.only_command and ("Pi has no command /%s"):format(name) or nil
end

---@param session pivi.Session
---@return {name: string, description?: string, source: string}[] # Pi's commands, then those of its terminal
function M.offers(session)
  local offers = vim.tbl_filter(function(command)
    return command.name ~= M.MOVE and command.name ~= M.EXPORT
  end, session.info.commands)
  for name, twin in vim.spairs(M.twins) do
    if (session.agent.stored or FOR_ANY_AGENT[name]) and not find(session, name) then
      offers[#offers + 1] = { name = name, description = ":Pi " .. twin, source = "pivi" }
    end
  end
  for name, description in vim.spairs(session.agent.stored and OF_THE_TERMINAL or {}) do
    offers[#offers + 1] = not find(session, name) and { name = name, description = description, source = "pivi" } or nil
  end
  return offers
end

return M
