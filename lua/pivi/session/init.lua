-- A live session: a conversation and the Pi child behind it. Only this file assigns to its fields, and each of its
-- parts is written by that part's own module. It knows no window: the layers above listen to session/events.lua.
local bridge = require("pivi.pi.bridge")
local claims = require("pivi.session.claim")
local conversations = require("pivi.session.conversation")
local drafts = require("pivi.session.draft")
local events = require("pivi.session.events")
local explain = require("pivi.pi.explain")
local infos = require("pivi.session.info")
local live = require("pivi.session.conversation.live")
local notices = require("pivi.session.notices")
local notify = require("pivi.base.notify")
local other_writers = require("pivi.session.other_writers")
local outboxes = require("pivi.session.outbox")
local queues = require("pivi.session.queue")
local restore = require("pivi.session.restore")
local runs = require("pivi.session.runs")
local scheduler = require("pivi.base.scheduler")
local shells = require("pivi.session.shell")
local states = require("pivi.session.states")
local tallies = require("pivi.session.tally")
local workspaces = require("pivi.workspace")

local M = {}

---@class pivi.SessionCaller: pivi.WorkspaceCaller
---@field session pivi.Session

---@class pivi.Session
---@field number integer
---@field label string names it in `failures()` and in questions
---@field agent pivi.Agent
---@field state pivi.State
---@field generation integer counts its stops and restarts
---@field child? pivi.Child
---@field last_child? pivi.Child the newest, which may have ended or be ending
---@field discarded? true
---@field live pivi.Live
---@field workspace pivi.Workspace
---@field caller {session: pivi.Session, workspace: pivi.Workspace} what its companion's calls are made with
---@field info pivi.Info
---@field queue pivi.Queue
---@field outbox pivi.Outbox
---@field draft pivi.Draft
---@field shell pivi.Shell
---@field notices pivi.Notices
---@field restore pivi.Restore
---@field other_writers pivi.OtherWriters
---@field claim pivi.Claim
---@field runs pivi.Runs
---@field tally pivi.Tally
---@field package activities table<table, pivi.Activity> by a token for each that is under way
---@field package slots table<any, any>
---@field package facts pivi.Facts
---@field package sending pivi.Job
---@field package publishing pivi.Job
local Session = {}
Session.__index = Session

---@param self pivi.Session
local function add_parts(self)
  self.live = live.new(conversations.new())
  self.info = infos.new(self)
  self.queue = queues.new(function(action)
    local now, refusal = self:may_start(action)
    if (now or refusal) and action ~= "notice" then
      -- This may begin a search, for which the item then waits.
      self.other_writers:look()
      return self:may_start(action)
    end
    return now, refusal
  end)
  self.outbox = outboxes.new(self)
  self.draft = drafts.new(self)
  self.shell = shells.new(self)
  self.notices = notices.new(self)
  self.restore = restore.new(self)
  self.other_writers = other_writers.new(self)
  self.claim = claims.new()
  self.runs = runs.new(self)
  self.tally = tallies.new(self)
end

---@param number integer
---@param root string the folder in which Pi is to work
---@param agent pivi.Agent
---@return pivi.Session
function M.new(number, root, agent)
  local self = setmetatable({ number = number, agent = agent, state = "launching", generation = 0 }, Session)
  self.label = agent.title or ("session " .. number)
  self.activities = {}
  self.slots = {}
  self.workspace = workspaces.new(root, function()
    return self.info.id, self.info.file
  end)
  self.caller = { session = self, workspace = self.workspace }
  self.facts = function(condition)
    return condition == self.state or vim.tbl_contains(self.activities, condition) or self.outbox:has(condition)
  end
  self.sending = scheduler.job(self.label, "send", function()
    self.queue:start_messages()
    self:changed()
  end)
  self.publishing = scheduler.job(self.label, "status", function()
    self.other_writers:look_if_idle()
    self.runs:look()
    events.emit("changed", self)
  end)
  add_parts(self)
  return self
end

---What a layer above keeps for this session. It lasts as long as the session does.
---@generic T
---@param create fun(session: pivi.Session): T makes it on first use, and stands for it afterwards
---@return T
function Session:slot(create)
  self.slots[create] = self.slots[create] or create(self)
  return self.slots[create]
end

---Has the status worked out again, and unsent text saved.
function Session:changed()
  self.draft.autosave:save_soon()
  self.publishing:request()
end

---@param condition pivi.Condition
---@return boolean
function Session:is(condition)
  return states.holds(self.facts, condition)
end

---@param action pivi.Action
---@return boolean now
---@return string? refusal none if it only has to wait
function Session:may_start(action)
  return states.may_start(self.facts, action)
end

---@return boolean
function Session:is_empty()
  local conversation = self.live.conversation
  return conversation.first > conversation.last and not conversation.loading
end

---Messages go only once the record at hand has been dealt with, which may yet give them a reason to wait.
---@private
function Session:go_on()
  self.queue:start_commands()
  self.sending:request()
end

---@param transition "load"|"confirm"
function Session:advance(transition)
  self.state = states.after(self.state, transition)
  self:go_on()
  self:changed()
end

---@param activity pivi.Activity
---@return fun() finish does nothing once the child has gone, or a second time
function Session:begin(activity)
  local token = {}
  self.activities[token] = activity
  return function()
    if self.activities[token] then
      self.activities[token] = nil
      self:go_on()
    end
  end
end

---For what Pi begins and ends by itself.
---@param activity pivi.Activity
function Session:finish(activity)
  for token, other in pairs(self.activities) do
    if other == activity then
      self.activities[token] = nil
    end
  end
  self:go_on()
end

---Runs something now, or when its action may start. A refusal is shown, unless the item deals with it.
---@param item pivi.Queued
function Session:enqueue(item)
  item.refused = item.refused or notify.warn
  self.queue:add(item)
  if self:is("ended") then
    self.queue:drop(queues.is_command)
  end
end

---@param conversation pivi.Conversation
---@param in_place? boolean it is the same one, read anew
function Session:show(conversation, in_place)
  self.live = live.new(conversation)
  self.tally:refresh()
  events.emit("conversation", self, in_place)
end

---@param child pivi.Child
function Session:attach(child)
  self.state = states.after(self.state, "spawn")
  self.child = child
  self.last_child = child
  self:changed()
end

---@private
function Session:end_activities()
  for token, activity in pairs(self.activities) do
    -- A move ends by itself, once it has put its files back.
    self.activities[token] = activity == "moving" and activity or nil
  end
  self.info:forget_retry()
  self.notices:forget()
  events.emit("detached", self)
  self.restore:cancel()
  self.shell:abandon()
  self.live:settle()
  bridge.revoke(self.caller)
  events.emit("settled", self)
end

---Leaves it with no child, nothing under way, and its unsent text in the draft.
---@param transition "replace"|"exit"|"stop"
---@param callback? fun() called when the child is gone, unless a later stop or restart has come
---@param keep_queue? boolean the user has not asked for this, so what waits goes on waiting
function Session:detach(transition, callback, keep_queue)
  local child = self.last_child
  local generation = self.generation + 1
  self.state = states.after(self.state, transition)
  self.generation = generation
  self.child = nil
  self.other_writers:forget_rejoin()
  self:end_activities()
  if transition ~= "exit" then
    self.runs:cut_off()
  end
  if not keep_queue then
    self.outbox:return_all()
    self.queue:drop(queues.is_command)
  end
  self:changed()
  local release = transition ~= "replace" and self.claim:give_up()
  local function gone()
    if release then
      release()
    end
    if callback and self.generation == generation then
      callback()
    end
  end
  if child then
    child:stop(gone)
  else
    gone()
  end
end

---For a Pi that has ended by itself, or cannot go on.
---@param failure? string what the user is told of it, unless it ended in order
function Session:exit(failure)
  self:detach("exit")
  self.runs:cut_off(failure)
end

---@param message string why its Pi must not write to the file
function Session:refuse(message)
  self:detach("stop")
  notify.error(message)
end

---Frees a stopped session whose draft has gone elsewhere.
function Session:discard()
  self.discarded = true
  self.draft.autosave:close()
  events.emit("discarded", self)
end

---@param response pivi.Response one that failed
function Session:report_refusal(response)
  self.notices:add("error", explain.refusal(tostring(response.error)))
end

---Sends a command to the running child, and tells the user if Pi refuses it.
---@param command table
---@param on_success? fun(data: any)
---@param always? fun() called first, whatever the answer
function Session:request(command, on_success, always)
  if command.type == "abort" then
    self.runs:note_abort()
  end
  self.child:request(command, function(response)
    if response.exited then
      return
    elseif always then
      always()
    end
    if not response.success then
      self:report_refusal(response)
    elseif on_success then
      on_success(response.data)
    end
    self:changed()
  end)
end

---Like `request`, for a command that changes what a prompt would do: messages wait until it is answered.
---@param command table
---@param on_success? fun(data: any)
function Session:request_first(command, on_success)
  self:request(command, on_success, self:begin("requesting"))
end

return M
