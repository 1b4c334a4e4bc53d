-- What each record from Pi does to a session's state.
local entries = require("pivi.session.conversation.entries")
local extension_ui = require("pivi.features.extension_ui")
local restore = require("pivi.session.restore")
local shell = require("pivi.session.shell")
local state = require("pivi.session.info")
local text = require("pivi.base.text")

local M = {}

---@type table<string, fun(session: pivi.Session, event: table)>
local handlers = {
  agent_start = function(session)
    session.state.running = true
  end,
  agent_settled = function(session)
    session.state.running, session.state.retry = false, nil
    session.outbox:on_run_message(false)
    state.refresh(session)
    if session.stale then
      restore.check(session)
    end
  end,
  turn_end = state.refresh_usage,
  message_end = function(session, event)
    if event.message.role == "user" then
      session.outbox:on_user_message()
    end
  end,
  queue_update = function(session, event)
    session.state.steering, session.state.follow_up = event.steering, event.followUp
  end,
  session_info_changed = function(session, event)
    session.state.name = event.name
  end,
  thinking_level_changed = function(session, event)
    session.state.thinking = event.level
  end,
  compaction_start = function(session)
    session.state.compacting = true
  end,
  compaction_end = function(session, event)
    session.state.compacting = false
    -- The response to `:Pi compact` reports its own failure.
    if event.errorMessage and event.reason ~= "manual" then
      session.live.conversation:append(entries.notice("error", text.of(event.errorMessage)))
    end
    session.outbox:resume()
    state.refresh_usage(session)
  end,
  auto_retry_start = function(session, event)
    session.state.retry = ("%s/%s"):format(event.attempt, event.maxAttempts)
  end,
  auto_retry_end = function(session)
    session.state.retry = nil
  end,
  bash_execution_update = function(session, event)
    shell.on_output(session, text.of(event.delta))
  end,
  extension_ui_request = extension_ui.on_request,
  extension_error = function(session, event)
    local name = vim.fs.basename(text.of(event.extensionPath))
    extension_ui.notice(session, "error", ("%s: %s"):format(name, text.of(event.error)))
  end,
}

---@param session pivi.Session
---@param record table
function M.handle(session, record)
  session.live:apply(record)
  session.follow:on_record(record)
  local handler = handlers[record.type]
  if handler then
    handler(session, record)
    session:changed()
  end
end

return M
