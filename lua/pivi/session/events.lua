-- What sessions tell the layers above them. Each listener gets the session first, and they run in the order of `on`.
local M = {}

---@alias pivi.Event
---| "changed" # its status may be another. Changes that come together are told once
---| "opened" # its Pi is about to start; `info` says which stored session it is, if any
---| "record" # (record) from Pi, already applied to the conversation
---| "conversation" # (in_place) `session.live` has another; with `in_place`, the same one read anew
---| "commands" # Pi has listed its slash commands
---| "draft" # pivi has changed the draft's text
---| "sending" # (message) is about to be queued, and a listener may add its `attachments`
---| "reopening" # (prompt) a stored prompt becomes the draft again, and a listener may change its `text`
---| "subcommand" # (name, argument) the user sent a slash command that `:Pi` carries out
---| "terminal_command" # (text) the user sent one that only Pi's terminal has
---| "asked" # (kind, text) a "question" or a "review" has come for the user
---| "ended" # (ending) its work is over, or its Pi has failed
---| "settled" # calls may have ended, and files may have changed behind the editor
---| "stopping" # the user stops it; its state is still the old one
---| "detached" # its child is gone, or is going
---| "replaced" # (successor) takes the place of this stopped session
---| "discarded" # nothing will use it again

---@type table<pivi.Event, fun(session: pivi.Session, ...: any)[]>
local listeners = {}

---@param event pivi.Event
---@param listener fun(session: pivi.Session, ...: any)
function M.on(event, listener)
  listeners[event] = listeners[event] or {}
  table.insert(listeners[event], listener)
end

---@param event pivi.Event
---@param session pivi.Session
---@param ... any
function M.emit(event, session, ...)
  for _, listener in ipairs(listeners[event] or {}) do
    listener(session, ...)
  end
end

return M
