-- The help agent: a read-only session beside the working ones, which is stored nowhere.
local editor_view = require("pivi.features.help.editor_view")
local lifecycle = require("pivi.session.lifecycle")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local scratch = require("pivi.base.scratch")
local scroll = require("pivi.ui.transcript.scroll")
local shell = require("pivi.session.shell")

local M = {}

---@param session? pivi.Session
---@return boolean
local function has_child(session)
  return session ~= nil and session.phase ~= "stopped" and session.phase ~= "exited"
end

---@param message pivi.Message
local function send(message)
  recall.add(message.text)
  local session, running = registry.help(), has_child(registry.help())
  session = session or registry.add_help()
  if not running then
    session.workspace.root = vim.fn.getcwd()
    lifecycle.open(session, {})
  end
  panel.show(session)
  scroll.follow_again(session.transcript)
  if has_child(session) then
    session.outbox:add(message)
  else
    session.prompt:give_back({ message.text })
  end
end

---@param question string
---@param command? vim.api.keyset.create_user_command.command_args
function M.ask(question, command)
  send({ text = question, attachment = editor_view.take(command), kind = "steer" })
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
  local first = not has_child(session) or (session:is_empty() and not session.outbox.waiting[1])
  session.prompt:set(recall.finish(session.prompt))
  send({ text = draft, attachment = first and editor_view.take() or nil, kind = kind })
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
  local draft = session.prompt:text()
  if draft:find("%S") then
    recall.add(draft)
  end
  scratch.delete(session.prompt:release())
  scratch.delete(session.transcript:release())
end

return M
