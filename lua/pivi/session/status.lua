-- A session's cached state as plain data.
local models = require("pivi.pi.models")
local questions = require("pivi.session.questions")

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

---@param session pivi.Session
---@return string
local function state_of(session)
  if not session:is("ready") then
    return session:is("starting") and "starting" or session.state
  end
  return session:is("compacting") and "compacting" or session:is("busy") and "running" or "idle"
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
  }
end

return M
