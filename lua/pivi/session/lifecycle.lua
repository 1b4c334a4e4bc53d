-- Starts, stops and replaces a session's child.
local conversations = require("pivi.session.conversation")
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.events")
local explain = require("pivi.pi.explain")
local files = require("pivi.session.stored.file")
local launch = require("pivi.pi.launch")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local records = require("pivi.session.records")
local recover = require("pivi.session.draft.recover")

local M = {}

---@class pivi.Homeless a session whose folder is gone
---@field folder string
---@field file? string
---@field session? pivi.Session if it is live

---@type fun(homeless: pivi.Homeless)
local offer

---@param given fun(homeless: pivi.Homeless) asks the user whether it is to go on in the editor's folder
function M.set_offer(given)
  offer = given
end

---@param homeless pivi.Homeless
function M.offer_new_folder(homeless)
  offer(homeless)
end

---@param session pivi.Session
---@param message string
local function fail(session, message)
  session:exit(message)
  notify.error(message)
end

---Ends a child that cannot go on. The transcript keeps the details.
---@param session pivi.Session
---@param message string
---@param details string
function M.give_up(session, message, details)
  session:exit(message)
  notify.brief("error", session.notices:named(message))
  session.live.conversation:append(entries.notice("error", vim.trim(message .. "\n" .. details)))
end

---@param session pivi.Session
---@param exit pivi.Exit
local function on_exit(session, exit)
  local log = session.child.log
  local advice = session.agent.after_exit
  if not session:is("ready") then
    session.info:forget_model()
    local message = explain.failed_start(exit, log)
    session:exit(message)
    notify.error(session.notices:named(message))
  elseif exit.code == 0 and exit.signal == 0 and not exit.reason and not session:is("answering") then
    session:exit()
    notify.brief("info", session.notices:named("Pi has ended; " .. advice))
  else
    M.give_up(session, ("Pi ended (%s); %s"):format(explain.exit(exit), advice), explain.log_tail(log))
  end
end

---@param session pivi.Session
---@param target pivi.Target
---@return nil
local function spawn(session, target)
  local child, problem = launch.start(session.agent, target, {
    label = session.label,
    cwd = session.workspace.root,
    context = session.caller,
    on_record = function(record)
      records.handle(session, record)
    end,
    on_exit = function(exit)
      on_exit(session, exit)
    end,
  })
  if not child then
    return fail(session, problem --[[@as string]])
  end
  session:attach(child)
  session.info:refresh_commands()
  session.info:refresh_models()
  session.restore:confirm(function()
    session.info:expect(nil)
    session:advance("confirm")
  end)
end

---Starts Pi. A stored session is read first: Pi may write to the file, and never answers if its tree has a cycle.
---@param session pivi.Session
---@param target pivi.Target
---@param in_place? boolean the transcript shows this session already
---@return nil
function M.open(session, target, in_place)
  session.restore:forget_mark()
  session.info:expect(target)
  if not in_place then
    recover.start(session, not target.file)
  end
  if not target.file then
    session.info:identify(target.id, session.info.file)
    if not session:is_empty() then
      -- Pi had stored none of it, so the new child knows none of it.
      session:show(conversations.new())
    end
    events.emit("opened", session)
    return spawn(session, target)
  end
  local refusal = session.claim:hold(target.file)
  if refusal then
    return fail(session, refusal)
  end
  local file, problem = files.open(target.file)
  if not file then
    return fail(session, ("%s %s"):format(target.file, problem))
  end
  session.info:identify(file.header.id, target.file)
  session.other_writers:note_examined(target.file, file.size)
  events.emit("opened", session)
  session:advance("load")
  session.restore:from_file(file, in_place, function()
    spawn(session, target)
  end)
end

---@param session pivi.Session
---@return boolean # whether Pi has had reason to write its file: it waits for a prompt or an answer
function M.has_conversation(session)
  local conversation = session.live.conversation
  local stored = session.restore.stored
  return (stored ~= nil and stored == session.info.id)
    or conversation:find(conversation.last, -1, function(entry)
        return entry.kind == "user" or entry.kind == "answer"
      end)
      ~= nil
end

---What a new child needs in order to be the same session.
---@param session pivi.Session
---@return pivi.Target? target
---@return string? problem
function M.target_of(session)
  local known = session.info
  local asked = known.asked or {}
  local target = { model = models.name(known.model) or asked.model, thinking = known.thinking or asked.thinking }
  if known.file and vim.uv.fs_stat(known.file) then
    target.file = known.file
  elseif M.has_conversation(session) then
    return nil, known.file and "the session's file is gone" or "the session is not stored"
  else
    target.id = known.id
    target.name = known.name
  end
  return target
end

---@param session pivi.Session
---@param callback? fun() called when its Pi is gone
function M.stop(session, callback)
  events.emit("stopping", session)
  session:detach("stop", callback)
end

---@param session pivi.Session
---@return boolean started
function M.restart(session)
  if vim.fn.isdirectory(session.workspace.root) == 0 then
    offer({ folder = session.workspace.root, file = session.info.file, session = session })
    return false
  end
  local target, problem = M.target_of(session)
  if not target then
    notify.error(("cannot restart: %s; :Pi new starts another"):format(problem))
    return false
  end
  session:detach("replace", function()
    -- The old child may have written the file for the first time as it ended.
    M.open(session, M.target_of(session) or target, true)
  end)
  return true
end

---Replaces a child that is at rest, since Pi reads a session's file only as it starts.
---@param session pivi.Session
---@return boolean started
function M.reread(session)
  local target = M.target_of(session)
  if target then
    session:detach("replace", function()
      M.open(session, target, true)
    end, true)
  end
  return target ~= nil
end

---Has the same child begin another conversation.
---@param session pivi.Session
function M.begin_anew(session)
  session:request_first({ type = "new_session" }, function(result)
    if result.cancelled then
      return notify.info("an extension kept the session")
    end
    session.restore:forget_mark()
    session.info:forget_identity()
    session:show(conversations.new())
    session.notices:forget()
    session.restore:check()
    recover.start(session, true)
  end)
end

return M
