-- A session's cached state as plain data.
local models = require("pivi.pi.models")
local questions = require("pivi.session.questions")
local waiting = require("pivi.session.waiting")

local M = {}

---@class pivi.Status
---@field state "idle"|"starting"|"running"|"compacting"|"exited"|"stopped"
---@field running boolean
---@field queue integer messages that the model has not seen yet
---@field questions? integer that have no answer yet, in all sessions and in help; nil for none
---@field tokens integer
---@field cost number in US dollars
---@field context? number percent of the model's context in use
---@field model? string as provider/id
---@field thinking? string
---@field name? string
---@field waiting? integer live sessions that wait for the user; nil for none
---@field sessions? pivi.Brief[] the live ones, by their numbers; nil for none

---@class pivi.Brief
---@field number integer
---@field name? string
---@field task? string its name, else its last prompt
---@field state string as in `pivi.Status`
---@field waits? pivi.WaitReason
---@field files integer that it has changed
---@field cost number
---@field active boolean

---@param session pivi.Session
---@return string
local function state_of(session)
  if not session:is("ready") then
    return session:is("starting") and "starting" or session.state
  end
  return session:is("compacting") and "compacting" or session:is("busy") and "running" or "idle"
end

---Loaded by whoever has a session, and not by a status line that asks before there is one.
---@return table
local function registry()
  return require("pivi.session.registry")
end

---@param session pivi.Session
---@return pivi.Brief
function M.brief(session)
  local name = session.agent.title or session.info.name
  return {
    number = session.number,
    name = name,
    task = name or session.tally.known.prompt,
    state = state_of(session),
    waits = waiting.of(session),
    files = session.tally.known.count,
    cost = session.info.stats.cost or 0,
    active = session == registry().active(),
  }
end

---@param session? pivi.Session
---@return pivi.Status
function M.of(session)
  local open = questions.count() > 0 and questions.count() or nil
  if not session then
    return { state = "idle", running = false, queue = 0, questions = open, tokens = 0, cost = 0 }
  end
  local known = session.info
  local state = state_of(session)
  local briefs = vim.tbl_map(M.brief, registry().in_order())
  local waits = #vim.tbl_filter(function(brief)
    return brief.waits ~= nil
  end, briefs)
  return {
    state = state,
    running = state == "running" or state == "compacting",
    queue = #session.outbox:pending(),
    questions = open,
    tokens = vim.tbl_get(known.stats, "tokens", "total") or 0,
    cost = known.stats.cost or 0,
    context = vim.tbl_get(known.stats, "contextUsage", "percent"),
    model = models.name(known.model),
    thinking = known.thinking,
    name = session.agent.title or known.name,
    waiting = waits > 0 and waits or nil,
    sessions = briefs[1] and briefs,
  }
end

return M
