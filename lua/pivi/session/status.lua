-- A session's cached state as plain data, and everyone who is told of it.
local models = require("pivi.pi.models")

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

---@type pivi.Status?
local announced

---@param session pivi.Session
---@return string
local function state_of(session)
  if session.phase ~= "ready" then
    return session.phase == "loading" and "starting" or session.phase
  end
  return session.state.compacting and "compacting" or (session:is_running() or session.shell) and "running" or "idle"
end

---@param session? pivi.Session
---@return pivi.Status
function M.of(session)
  local dialogs = package.loaded["pivi.features.extension_ui.dialogs"]
  local questions = dialogs and dialogs.count() > 0 and dialogs.count() or nil
  if not session then
    return { state = "idle", running = false, queue = 0, questions = questions, tokens = 0, cost = 0 }
  end
  local known, state = session.state, state_of(session)
  return {
    state = state,
    running = state == "running" or state == "compacting",
    queue = #session.outbox:pending(),
    questions = questions,
    tokens = vim.tbl_get(known.stats, "tokens", "total") or 0,
    cost = known.stats.cost or 0,
    context = vim.tbl_get(known.stats, "contextUsage", "percent"),
    model = models.name(known.model),
    thinking = known.thinking,
    name = session.agent.title or known.name,
  }
end

---@param session pivi.Session
function M.publish(session)
  require("pivi.ui.statusline").update(session, M.of(session))
  local oldest = require("pivi.features.extension_ui.dialogs").oldest()
  local asked = { oldest and { label = ":Pi answer", text = oldest } }
  session.prompt:show_pending(vim.list_extend(asked, session.outbox:pending()))
  local active = M.of(require("pivi.session.registry").active())
  if not vim.deep_equal(active, announced) then
    announced = active
    vim.api.nvim_exec_autocmds("User", { pattern = "PiviStatus", modeline = false, data = active })
  end
end

return M
