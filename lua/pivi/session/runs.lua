-- Tells once how a session's work has ended, however many retries, follow-ups and queued messages it took.
local events = require("pivi.session.events")
local queues = require("pivi.session.queue")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Ending
---@field outcome "finished"|"failed"|"aborted" the last is the user's own doing: an abort, a stop or a restart
---@field cause? string of a failure
---@field of_run boolean false for a Pi that failed with no run under way
---@field told? true a message has said so already

---@class pivi.Runs
---@field unseen? pivi.Ending until the user has had the session in view
---@field private session pivi.Session
---@field private run? {cause?: string, settled?: boolean} whose end is yet to be told
---@field private aborted? boolean
local Runs = {}
Runs.__index = Runs

---@param session pivi.Session
---@return pivi.Runs
function M.new(session)
  return setmetatable({ session = session }, Runs)
end

---@private
---@param outcome "finished"|"failed"|"aborted"
---@param cause? string
---@param told? true
function Runs:tell(outcome, cause, told)
  local ending = { outcome = outcome, cause = cause, of_run = self.run ~= nil, told = told }
  self.run = nil
  self.aborted = false
  self.unseen = outcome ~= "aborted" and ending or nil
  events.emit("ended", self.session, ending)
  self.session:changed()
end

function Runs:begin()
  self.run = {}
  self.unseen = nil
end

---@param message table the model's; a retry's takes the place of the one that failed
function Runs:note_answer(message)
  if self.run then
    self.run.cause = message.stopReason == "error" and text.of(message.errorMessage) or nil
  end
end

---Pi's records do not tell the user's abort from an extension's, or from a failure.
function Runs:note_abort()
  self.aborted = true
end

---For when Pi has nothing more to do.
---@return fun() confirm to call once the run's cost is known
function Runs:settle()
  local run = self.run or {}
  if self.run and self.aborted then
    self:tell("aborted")
  end
  return function()
    run.settled = true
  end
end

---Tells of a settled run, unless a message that waits is about to carry it on.
function Runs:look()
  local session = self.session
  if session:is("running") then
    return
  end
  self.aborted = false
  if self.run and self.run.settled and not session.queue:first(queues.is_unsent) then
    self:tell(self.run.cause and "failed" or "finished", self.run.cause)
  end
end

---For when the child has gone.
---@param failure? string what the user is told of it, if it failed
function Runs:cut_off(failure)
  local run = self.run
  if failure then
    self:tell("failed", failure, true)
  elseif run and run.settled then
    self:tell(run.cause and "failed" or "finished", run.cause)
  elseif run then
    self:tell("aborted")
  end
end

---@param unseen? pivi.Ending from before a reload
function Runs:adopt(unseen)
  self.unseen = unseen
end

function Runs:mark_seen()
  self.unseen = nil
  self.session:changed()
end

return M
