-- What each record from Pi does to a session.
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.events")
local summaries = require("pivi.session.conversation.summary")
local text = require("pivi.base.text")

local M = {}

---@type table<string, fun(session: pivi.Session, record: table)>
local HANDLERS = {
  agent_start = function(session)
    session:begin("answering")
    session.runs:begin()
  end,
  agent_settled = function(session)
    session:finish("answering")
    session.info:forget_retry()
    session.outbox:on_run_end()
    session.info:refresh(session.runs:settle())
    session.restore:check_if_stale()
  end,
  turn_end = function(session)
    session.info:refresh_usage()
  end,
  message_end = function(session, record)
    if record.message.role == "user" then
      session.outbox:on_user_message()
    elseif record.message.role == "assistant" then
      session.runs:note_answer(record.message)
    end
    session.tally:refresh()
  end,
  compaction_start = function(session)
    session:begin("compacting")
  end,
  compaction_end = function(session, record)
    session:finish("compacting")
    -- The response to `:Pi compact` reports its own failure.
    if record.errorMessage and record.reason ~= "manual" then
      session.live.conversation:append(entries.notice("error", text.of(record.errorMessage)))
    end
    session.info:refresh_usage()
  end,
  entry_appended = function(session, record)
    if record.entry.customType == summaries.ENTRY then
      session.tally:refresh(true)
    end
  end,
  bash_execution_update = function(session, record)
    session.shell:on_output(text.of(record.delta))
  end,
  extension_error = function(session, record)
    local name = vim.fs.basename(text.of(record.extensionPath))
    session.notices:add("error", ("%s: %s"):format(name, text.of(record.error)))
  end,
}

---@param session pivi.Session
---@param record table
function M.handle(session, record)
  session.live:apply(record)
  events.emit("record", session, record)
  local handler = HANDLERS[record.type]
  if handler then
    handler(session, record)
  end
  if session.info:read(record) or handler then
    session:changed()
  end
end

return M
