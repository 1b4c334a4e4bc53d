-- A live session: one conversation, its two buffers and the Pi child behind them.
local conversations = require("pivi.session.conversation")
local drafts = require("pivi.session.draft.recover")
local explain = require("pivi.pi.explain")
local extension_ui = require("pivi.features.extension_ui")
local follow = require("pivi.features.follow")
local keys = require("pivi.ui.keys")
local live = require("pivi.session.conversation.live")
local other_writers = require("pivi.session.other_writers")
local outbox = require("pivi.session.outbox")
local prompts = require("pivi.ui.prompt")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local status = require("pivi.session.status")
local transcripts = require("pivi.ui.transcript")
local workspaces = require("pivi.workspace")

local M = {}

---"loading" reads the stored history; "exited" means that Pi ended by itself.
---@alias pivi.Phase "loading"|"starting"|"ready"|"exited"|"stopped"

---@class pivi.SessionState what Pi last said
---@field id? string
---@field file? string
---@field name? string
---@field model? {provider: string, id: string, input: string[]}
---@field thinking? string
---@field running? boolean
---@field compacting? boolean
---@field retry? string
---@field steering string[]
---@field follow_up string[]
---@field stats table
---@field commands {name: string, description?: string, source: string}[]
---@field models {provider: string, id: string}[]

---@class pivi.Session
---@field number integer
---@field label string names it in `failures()`
---@field agent pivi.Agent
---@field caller {session: pivi.Session, workspace: pivi.Workspace}
---@field phase pivi.Phase
---@field restoring? boolean from the start of a restore until Pi has confirmed it
---@field restored_format? integer of the file that the last restore read
---@field state pivi.SessionState
---@field child? pivi.Child
---@field leaving? pivi.Child the last one, which may not have ended yet
---@field turn? table stands for the latest stop or restart
---@field live pivi.Live
---@field transcript pivi.Transcript
---@field prompt pivi.Prompt
---@field outbox pivi.Outbox
---@field autosave pivi.Autosave of its draft and its pending messages
---@field discarded? true
---@field workspace pivi.Workspace
---@field follow pivi.Follower
---@field shell? integer the entry of the user's running shell command
---@field moving? boolean a move in the tree is under way
---@field mark? pivi.Mark
---@field stale? boolean the history may differ from Pi's; checked when the run ends
---@field check? pivi.Check
---@field examined? {path: string, size: integer} how much of its file was searched for another Pi's entries
---@field look? table stands for such a search, while it is under way
---@field rejoin? pivi.Rejoin
---@field stored? string the id of the last session that was read from a file, and so is not empty
---@field target? pivi.Target what the child was asked for, until it is ready
---@field place? pivi.Place from before a reload, until the history is back
---@field cancel_loading? fun()
---@field deferred {action: fun(), dropped?: fun()}[] to run when Pi is ready
---@field package publishing pivi.Job
local Session = {}
Session.__index = Session

---@class pivi.SessionCaller: pivi.WorkspaceCaller
---@field session pivi.Session

---@return pivi.SessionState
local function blank_state()
  return { steering = {}, follow_up = {}, stats = {}, commands = {}, models = {} }
end

---@param number integer
---@param cwd string
---@param agent pivi.Agent
---@return pivi.Session
function M.new(number, cwd, agent)
  local name, label = agent.title or tostring(number), agent.title or ("session " .. number)
  local self = setmetatable({ number = number, label = label, agent = agent, phase = "starting" }, Session)
  self.state, self.deferred = blank_state(), {}
  self.live = live.new(conversations.new())
  self.transcript = transcripts.new(name .. "/transcript", self.live.conversation, function(buf)
    keys.attach(buf, "transcript", agent.name)
    self:changed()
  end)
  self.prompt = prompts.new(name .. "/prompt", function(buf)
    keys.attach(buf, "prompt", agent.name)
    require("pivi.ui.prompt.menus").attach(self, buf)
    self.autosave:follow(buf)
    self:changed()
  end)
  self.workspace = workspaces.new(cwd, function()
    return self.state.id, self.state.file ~= nil
  end)
  self.caller = { session = self, workspace = self.workspace }
  self.outbox, self.follow = outbox.new(self), follow.new(self)
  self.autosave = drafts.autosave(self)
  self.publishing = scheduler.job(self.label, "status", function()
    other_writers.glance(self)
    status.publish(self)
  end)
  return self
end

---Has the status worked out again, and unsent text saved.
function Session:changed()
  self.autosave:save_soon()
  self.publishing:request()
end

---@param conversation pivi.Conversation
---@param place? pivi.Place
function Session:show(conversation, place)
  self.live = live.new(conversation)
  self.transcript:show(conversation, place)
end

---Frees a stopped session whose draft has gone elsewhere.
function Session:discard()
  self.discarded = true
  self.autosave:close()
  scratch.delete(self.transcript:release())
  scratch.delete(self.prompt:release())
end

---@return boolean
function Session:is_empty()
  local conversation = self.live.conversation
  return conversation.first > conversation.last and not conversation.loading
end

---@return boolean # whether a run is under way or about to be
function Session:is_running()
  return self.state.running or self.outbox:awaits_run()
end

---@return boolean? # whether a run, the user's shell command or a compaction is under way
function Session:is_busy()
  return self:is_running() or self.shell ~= nil or self.state.compacting
end

---@param action fun()
---@param dropped? fun() called instead if Pi does not get there
---@return nil
function Session:when_ready(action, dropped)
  if self.phase == "ready" and not other_writers.look(self) then
    return action()
  end
  self.deferred[#self.deferred + 1] = { action = action, dropped = dropped }
  if self.phase == "exited" or self.phase == "stopped" then
    self:drop_deferred()
  end
end

---Goes on with what has waited for Pi.
function Session:run_deferred()
  local deferred = self.deferred
  self.deferred = {}
  for _, waiting in ipairs(deferred) do
    self:when_ready(waiting.action, waiting.dropped)
  end
  self.outbox:resume()
end

---Gives up what waits for Pi to be ready.
function Session:drop_deferred()
  local deferred = self.deferred
  self.deferred = {}
  for _, waiting in ipairs(deferred) do
    if waiting.dropped then
      waiting.dropped()
    end
  end
end

---@param response pivi.Response one that failed
function Session:report_refusal(response)
  extension_ui.notice(self, "error", explain.refusal(tostring(response.error)))
end

---Sends a command to the running child, and tells the user if Pi refuses it.
---@param command table
---@param on_success? fun(data: any)
---@param always? fun() called first, whatever the answer
function Session:request(command, on_success, always)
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
  self:request(command, on_success, self.outbox:hold())
end

return M
