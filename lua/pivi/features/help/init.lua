-- The help agent: a read-only session beside the working ones, which is stored nowhere.
local editor_view = require("pivi.features.help.editor_view")
local lifecycle = require("pivi.session.lifecycle")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local shell = require("pivi.session.shell")
local views = require("pivi.ui.views")

local M = {}

---@param session? pivi.Session
---@return boolean
local function has_child(session)
  return session ~= nil and not session:is("ended")
end

---@return string # where help works, or will once it is asked
local function folder_of_help()
  local session = registry.help()
  return session and has_child(session) and session.workspace.root or registry.folder()
end

---@param message pivi.Message
local function send(message)
  recall.add(registry.root(), message.text)
  local session = registry.help()
  local running = has_child(registry.help())
  session = session or registry.add_help()
  if not running then
    session.workspace:move_to(registry.folder())
    lifecycle.open(session, {})
  elseif session:is("ready") and not models.name(session.info.model) then
    -- The user may have logged in since, in another Pi.
    lifecycle.restart(session)
  end
  panel.show_end(session)
  session.outbox:add(message)
end

---@param question string
---@param command? vim.api.keyset.create_user_command.command_args
function M.ask(question, command)
  send({ text = question, context = editor_view.take(folder_of_help(), command), kind = "steer" })
end

---Only the first question of a conversation brings a view with it from the prompt.
---@param session pivi.Session
---@param draft string
---@param kind "steer"|"followUp"
---@return nil
function M.send_draft(session, draft, kind)
  if shell.is_command(draft) then
    return notify.warn("help runs no shell command")
  end
  local first = not has_child(session) or (session:is_empty() and not session.outbox:unsent()[1])
  session.draft:mark_sent()
  send({ text = draft, context = first and editor_view.take(folder_of_help()) or nil, kind = kind })
end

function M.stop()
  local session = registry.help()
  if session and has_child(session) then
    lifecycle.stop(session)
  end
end

---Removes the stopped agent's buffers, and with them its windows.
function M.discard()
  local session = registry.help()
  if not session then
    return
  end
  local draft = session.draft:text()
  if draft:find("%S") then
    recall.add(registry.root(), draft)
  end
  views.delete(session)
end

return M
