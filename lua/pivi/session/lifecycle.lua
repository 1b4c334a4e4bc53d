-- Starts, stops and replaces a session's child.
local bridge = require("pivi.pi.bridge")
local claim = require("pivi.session.claim")
local conversations = require("pivi.session.conversation")
local drafts = require("pivi.session.draft.recover")
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.records")
local explain = require("pivi.pi.explain")
local extension_ui = require("pivi.features.extension_ui")
local files = require("pivi.session.stored.file")
local launch = require("pivi.pi.launch")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local restore = require("pivi.session.restore")
local state = require("pivi.session.info")

local M = {}

---Leaves a session with no child, nothing under way and its unsent text in the prompt.
---@param session pivi.Session
---@param phase pivi.Phase
---@param callback? fun() called when the child is gone
---@param rejoin? pivi.Rejoin the user has not asked for this, so what waits goes on waiting
local function detach(session, phase, callback, rejoin)
  local child = session.child or session.leaving
  session.child, session.leaving, session.phase = nil, child, phase
  session.restoring, session.check, session.stale = false, nil, false
  session.look, session.rejoin = nil, rejoin
  session.state.running, session.state.compacting, session.state.retry = false, false, nil
  extension_ui.reset(session)
  if session.cancel_loading then
    session.cancel_loading()
  end
  if session.shell then
    session.live:close(session.shell)
    session.shell = nil
  end
  session.live:settle()
  bridge.revoke(session.caller)
  session.follow:settle()
  if not rejoin then
    session.outbox:return_all()
    session:drop_deferred()
  end
  session:changed()
  local turn, release = {}, phase ~= "starting" and claim.give_up(session)
  session.turn = turn
  local function gone()
    if release then
      release()
    end
    -- A later stop or restart has the last word.
    if callback and session.turn == turn then
      callback()
    end
  end
  if child then
    child:stop(gone)
  else
    gone()
  end
end

---@param session pivi.Session
---@param message string
local function fail(session, message)
  detach(session, "exited")
  notify.error(message)
end

---Ends a child that cannot go on. The transcript keeps the details.
---@param session pivi.Session
---@param message string
---@param details string
function M.give_up(session, message, details)
  detach(session, "exited")
  notify.brief("error", message)
  session.live.conversation:append(entries.notice("error", vim.trim(message .. "\n" .. details)))
end

---@param session pivi.Session
---@param message string why its Pi must not write to the file
function M.refuse(session, message)
  detach(session, "stopped")
  notify.error(message)
end

---@param session pivi.Session
---@param problem string
function M.refuse_history(session, problem)
  M.refuse(session, "broken session: " .. problem)
end

---@param session pivi.Session
---@param exit pivi.Exit
---@return nil
local function on_exit(session, exit)
  local log = session.child.log
  local advice = session.agent.after_exit
  if session.phase ~= "ready" then
    -- The model that a restart asked for may be what Pi refuses.
    session.state.model, session.target = nil, nil
    return fail(session, explain.failed_start(exit, log))
  elseif exit.code == 0 and exit.signal == 0 and not exit.reason and not session.state.running then
    detach(session, "exited")
    notify.brief("info", "Pi has ended; " .. advice)
    return
  end
  local message = ("Pi ended (%s); %s"):format(explain.exit(exit), advice)
  M.give_up(session, message, explain.log_tail(log))
end

---@param session pivi.Session
local function become_ready(session)
  session.phase, session.restoring, session.target = "ready", false, nil
  session:run_deferred()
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
      events.handle(session, record)
    end,
    on_exit = function(exit)
      on_exit(session, exit)
    end,
  })
  if not child then
    return fail(session, problem --[[@as string]])
  end
  session.child, session.leaving, session.phase = child, nil, "starting"
  session:changed()
  state.refresh_commands(session)
  state.refresh_models(session)
  restore.confirm(session, function(broken)
    if broken then
      M.refuse_history(session, broken)
    else
      become_ready(session)
    end
  end)
end

---Starts Pi. A stored session is read first: Pi may write to the file, and never answers if its tree has a cycle.
---@param session pivi.Session
---@param target pivi.Target
---@param in_place? boolean the transcript shows this session already
---@return nil
function M.open(session, target, in_place)
  session.mark, session.target, session.state.name = nil, target, target.name or session.state.name
  if not in_place then
    drafts.restore(session, not target.file)
  end
  if not target.file then
    session.state.id, session.place = target.id, nil
    if not session:is_empty() then
      -- Pi had stored none of it, so the new child knows none of it.
      session:show(conversations.new())
    end
    return spawn(session, target)
  end
  local refusal = claim.hold(session, target.file)
  if refusal then
    return fail(session, refusal)
  end
  local file, problem = files.open(target.file)
  if not file then
    return fail(session, ("%s %s"):format(target.file, problem))
  end
  session.phase, session.restoring, session.restored_format = "loading", true, file.header.version
  session.stored, session.state.id, session.state.file = file.header.id, file.header.id, target.file
  session.examined = { path = target.file, size = file.size }
  session:changed()
  restore.load(session, restore.source_of(file), { in_place = in_place }, function(broken)
    if broken then
      M.refuse_history(session, broken)
    else
      spawn(session, target)
    end
  end)
end

---@param session pivi.Session
---@return boolean # whether Pi has had reason to write its file: it waits for a prompt or an answer
function M.has_conversation(session)
  local conversation = session.live.conversation
  return (session.stored ~= nil and session.stored == session.state.id)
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
  local known, asked = session.state, session.target or {}
  local target = { model = models.name(known.model) or asked.model, thinking = known.thinking or asked.thinking }
  if known.file and vim.uv.fs_stat(known.file) then
    target.file = known.file
  elseif M.has_conversation(session) then
    return nil, known.file and "the session's file is gone" or "the session is not stored"
  else
    target.id, target.name = known.id, known.name
  end
  return target
end

---@param session pivi.Session
function M.stop(session)
  local transcript = session.transcript
  if session.restoring and transcript.buf and not transcript:is_empty() then
    -- What has been read and not yet drawn goes too.
    transcript.conversation.first = transcript.top
  end
  detach(session, "stopped")
end

---Ends the child of a session that is about to get another.
---@param session pivi.Session
function M.suspend(session)
  detach(session, "starting")
end

---@param session pivi.Session
---@return boolean started
function M.restart(session)
  local target, problem = M.target_of(session)
  if not target then
    notify.error(("cannot restart: %s; :Pi new starts another"):format(problem))
    return false
  end
  detach(session, "starting", function()
    -- The old child may have written the file for the first time as it ended.
    M.open(session, M.target_of(session) or target, true)
  end)
  return true
end

---Replaces a child that is at rest, since Pi reads a session's file only as it starts.
---@param session pivi.Session
---@param rejoin pivi.Rejoin
function M.reread(session, rejoin)
  local target = M.target_of(session)
  if target then
    detach(session, "starting", function()
      M.open(session, target, true)
    end, rejoin)
  end
end

return M
