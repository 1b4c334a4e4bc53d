-- Loads pivi's Lua anew. Sessions cross over as plain data, and keep their buffers.
local autosaves = require("pivi.session.draft.autosave")
local changes = require("pivi.app.changes")
local code = require("pivi.ui.code")
local help = require("pivi.features.help")
local inline = require("pivi.features.inline")
local lifecycle = require("pivi.session.lifecycle")
local locks = require("pivi.base.lock")
local message_window = require("pivi.base.message_window")
local notify = require("pivi.base.notify")
local queues = require("pivi.session.queue")
local recall = require("pivi.session.draft.recall")
local recover = require("pivi.session.draft.recover")
local registry = require("pivi.session.registry")
local review = require("pivi.features.review")
local scheduler = require("pivi.base.scheduler")
local spare = require("pivi.features.inline.spare")
local tasks = require("pivi.base.task")
local transport = require("pivi.pi.transport")
local views = require("pivi.ui.views")

local M = {}

local OWN_NAME = ...

---@class pivi.Handover
---@field number integer
---@field cwd string
---@field target pivi.Target
---@field place pivi.Place
---@field draft string
---@field borrowed boolean it showed a stored session's draft, which is on disk again
---@field waiting pivi.Message[] sent while the old child was ending
---@field unseen? pivi.Ending
---@field transcript? integer
---@field prompt? integer

---@param handovers pivi.Handover[] the active session's first
---@param prompts string[] for recall
function M.adopt(handovers, prompts)
  recall.adopt(prompts)
  for handover in vim.iter(handovers):rev() do
    local session = registry.add(handover.cwd, handover.number)
    local view = views.of(session)
    if handover.transcript then
      view.transcript:use(handover.transcript)
    end
    if handover.prompt then
      view.prompt:use(handover.prompt)
    else
      session.draft:give_back({ handover.draft })
    end
    view.place = handover.target.file and handover.place
    -- Before the start, which gives them all back in their order if it fails.
    for _, message in ipairs(handover.waiting) do
      session.outbox:add(message)
    end
    lifecycle.open(session, handover.target, true)
    session.runs:adopt(handover.unseen)
    if handover.borrowed then
      recover.start(session, true)
    end
  end
  autosaves.save_all()
end

---Replaces each module that is loaded and still has a file. The list of failures stays, and what loads them.
local function load_modules_anew()
  local names = vim.tbl_filter(function(name)
    local stays = name == "pivi.base.failures" or name == "pivi.base.compiled"
    return (name == "pivi" or vim.startswith(name, "pivi.")) and not stays
  end, vim.tbl_keys(package.loaded))
  for _, name in ipairs(names) do
    package.loaded[name] = nil
  end
  for _, name in ipairs(names) do
    if vim.loader.find(name)[1] then
      require(name)
    end
  end
end

---@param sessions pivi.Session[]
local function swap(sessions)
  local handovers = {}
  local remove_old_drafts = autosaves.freeze()
  for _, session in ipairs(sessions) do
    local handover =
      { number = session.number, cwd = session.workspace.root, target = lifecycle.target_of(session) or {} }
    local view = views.of(session)
    handover.borrowed = recover.end_loan(session)
    -- A walk through earlier prompts ends here.
    if session.draft:unsent() ~= session.draft:text() then
      session.draft:set(session.draft:unsent())
    end
    handover.place = view.place or view.transcript:remember_place()
    handover.unseen = session.runs.unseen
    handover.draft = session.draft:text()
    handover.transcript = view.transcript:release()
    handover.prompt = view.prompt:release()
    handover.waiting = session.outbox:unsent()
    handovers[#handovers + 1] = handover
  end
  help.discard()
  local prompts = recall.all()
  changes.close()
  code.close()
  message_window.close()
  scheduler.close()
  locks.release_all()
  load_modules_anew()
  package.loaded[OWN_NAME].adopt(handovers, prompts)
  remove_old_drafts()
end

---Each session's generation as it was suspended, which tells whether anything has restarted it since.
---@type table<pivi.Session, integer>
local suspended = {}

---Ends every child first, and again if the user has started one meanwhile.
local function swap_when_quiet()
  local sessions = registry.live()
  if sessions[1] then
    registry.activate(sessions[1])
  end
  for _, session in ipairs(sessions) do
    if suspended[session] ~= session.generation then
      session:detach("replace")
      suspended[session] = session.generation
    end
    session.queue:drop(queues.is_command)
  end
  help.stop()
  inline.cancel()
  spare.discard()
  review.cancel_all()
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
