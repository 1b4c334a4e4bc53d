-- Loads pivi's Lua anew. Sessions cross over as plain data, and keep their buffers.
local autosaves = require("pivi.session.draft.autosave")
local drafts = require("pivi.session.draft.recover")
local help = require("pivi.features.help")
local lifecycle = require("pivi.session.lifecycle")
local locks = require("pivi.base.lock")
local notify = require("pivi.base.notify")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local tasks = require("pivi.base.task")
local transport = require("pivi.pi.transport")

local M = {}

---@class pivi.Handover
---@field number integer
---@field cwd string
---@field target pivi.Target
---@field place pivi.Place
---@field draft string
---@field borrowed boolean it showed a stored session's draft, which is on disk again
---@field waiting pivi.Message[] sent while the old child was ending
---@field transcript? integer
---@field prompt? integer

---@param handovers pivi.Handover[] the active session's first
---@param prompts string[] for recall
function M.adopt(handovers, prompts)
  recall.adopt(prompts)
  for handover in vim.iter(handovers):rev() do
    local session = registry.add(handover.cwd, handover.number)
    if handover.transcript then
      session.transcript:use(handover.transcript)
    end
    if handover.prompt then
      session.prompt:use(handover.prompt)
    else
      session.prompt:give_back({ handover.draft })
    end
    session.place = handover.place
    lifecycle.open(session, handover.target, true)
    if handover.borrowed then
      drafts.restore(session, true)
    end
    for _, message in ipairs(handover.waiting) do
      session.outbox:add(message)
    end
  end
  autosaves.save_all()
end

---@param sessions pivi.Session[]
local function swap(sessions)
  local handovers = {}
  local remove_old_drafts = autosaves.freeze()
  for _, session in ipairs(sessions) do
    local handover =
      { number = session.number, cwd = session.workspace.root, target = lifecycle.target_of(session) or {} }
    handover.borrowed = drafts.end_loan(session)
    -- A walk through earlier prompts ends here.
    if recall.unsent(session.prompt) ~= session.prompt:text() then
      session.prompt:set(recall.unsent(session.prompt))
    end
    handover.place, handover.draft = session.place or session.transcript:remember_place(), session.prompt:text()
    handover.transcript, handover.prompt = session.transcript:release(), session.prompt:release()
    handover.waiting = session.outbox.waiting
    handovers[#handovers + 1] = handover
  end
  help.discard()
  local prompts = recall.all()
  require("pivi.ui.code").close()
  scheduler.close()
  locks.release_all()
  for name in pairs(package.loaded) do
    if (name == "pivi" or vim.startswith(name, "pivi.")) and name ~= "pivi.base.failures" then
      package.loaded[name] = nil
    end
  end
  require("pivi.app.commands")
  require("pivi.app.reload").adopt(handovers, prompts)
  remove_old_drafts()
end

---Each session's turn as it was suspended, which tells whether anything has restarted it since.
---@type table<pivi.Session, table>
local suspended = {}

---Ends every child first, and again if the user has started one meanwhile.
local function swap_when_quiet()
  local sessions = registry.live()
  if sessions[1] then
    registry.activate(sessions[1])
  end
  for _, session in ipairs(sessions) do
    if not suspended[session] or suspended[session] ~= session.turn then
      lifecycle.suspend(session)
      suspended[session] = session.turn
    end
    session:drop_deferred()
  end
  help.stop()
  require("pivi.features.inline").cancel()
  require("pivi.features.review").cancel_all()
  local function look_again()
    scheduler.outside(swap_when_quiet)
  end
  if transport.any_alive() then
    return transport.after_last_exit(look_again)
  elseif tasks.any_unfinished() then
    -- One may have files to put back, or a page to fill.
    return tasks.after_last(look_again)
  end
  swap(registry.all())
end

---@return string? # why a reload would lose a session
local function obstacle()
  for _, session in ipairs(registry.live()) do
    local _, problem = lifecycle.target_of(session)
    if problem then
      return problem
    end
  end
  for _, path in ipairs(vim.api.nvim_get_runtime_file("lua/pivi/**/*.lua", true)) do
    local _, problem = loadfile(path)
    if problem then
      return problem
    end
  end
end

local under_way = false

function M.run()
  local problem = obstacle()
  if problem then
    notify.error("cannot reload: " .. problem)
  elseif not under_way then
    under_way = true
    swap_when_quiet()
  end
end

return M
