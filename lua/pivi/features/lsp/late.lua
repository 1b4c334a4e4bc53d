-- Passes on the errors that came after their calls' results: to the model with its next request, and to the user
-- if no request is coming. The session's stored notes say which of them a branch has been told.
local config = require("pivi.base.config")
local diagnostics = require("pivi.features.lsp.diagnostics")
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.events")
local ledgers = require("pivi.features.lsp.ledger")
local paths = require("pivi.base.paths")
local scheduler = require("pivi.base.scheduler")
local tasks = require("pivi.features.lsp.task")
local text = require("pivi.base.text")

local M = {}

-- Of the deadline: how long a server has to take an error back that a later change may have mended.
local SECOND_LOOK_SHARE = 0.5
local MAX_NAMED_FILES = 5

---@param errors pivi.LateError[] at least one
---@param cwd string
---@param whose string
---@return string
local function describe(errors, cwd, whose)
  local files = {}
  local older, others
  for _, found in ipairs(errors) do
    local name = text.one_line(paths.shorten(found.edited, cwd))
    files[#files + 1] = not vim.list_contains(files, name) and name or nil
    older = older or found.maybe_older and diagnostics.MAYBE_OLDER
    others = others or found.maybe_others and " (or after another change, made since)"
  end
  local named = #files > MAX_NAMED_FILES and text.count(#files, "file") or table.concat(files, ", ")
  return diagnostics.list(errors, cwd, ("%s change to %s%s%s"):format(whose, named, older or "", others or "")).text
end

---@param session pivi.Session
---@param ledger pivi.Ledger
local function show_untold(session, ledger)
  local conversation = session.live.conversation
  local errors = vim.tbl_filter(function(found)
    return not (found.told or found.shown)
      and conversation:find(conversation.last, -1, function(entry)
          return (entry --[[@as pivi.Call]]).id == found.call
        end)
        ~= nil
  end, ledger:standing())
  if errors[1] then
    for _, found in ipairs(errors) do
      found.shown = true
    end
    local list = describe(errors, session.workspace.root, "its")
    conversation:append(entries.notice("warning", "Pi will be told with your next message of " .. list))
  end
end

---@param session pivi.Session
---@return {ledger: pivi.Ledger, showing: pivi.Job}
local function create(session)
  local ledger
  local showing = scheduler.job(session.label, "late errors", function()
    if not session:is("running") and not session.discarded then
      show_untold(session, ledger)
    end
  end)
  ledger = ledgers.new(function()
    showing:request()
  end)
  return { ledger = ledger, showing = showing }
end

events.on("ended", function(session)
  session:slot(create).showing:request()
end)
-- A reload must find no handler wrapped.
events.on("detached", function(session)
  session:slot(create).ledger:close()
end)

---@param session pivi.Session
---@param watch pivi.Watch
---@param outcome pivi.Outcome
function M.follow(session, watch, outcome)
  session:slot(create).ledger:follow(watch, outcome)
end

---@param session pivi.Session
---@return {id: string, call: string}[]? # for the companion to choose from
function M.offer(session)
  local ledger = session:slot(create).ledger
  ledger:catch_up()
  local offered = vim.tbl_map(function(found)
    return { id = found.id, call = found.call }
  end, ledger:standing())
  return offered[1] and config.lsp_timeout() > 0 and offered or nil
end

---@param args {ids: string[]}
---@param caller pivi.SessionCaller
function M.tell(args, caller)
  local ledger = caller.session:slot(create).ledger
  ---@return pivi.LateError[]
  local function chosen()
    return vim.tbl_filter(function(found)
      return vim.list_contains(args.ids, found.id)
    end, ledger:standing())
  end
  ---@async
  tasks.start(caller, function(task)
    local stale = {}
    for _, found in ipairs(chosen()) do
      stale[found.buf] = stale[found.buf] or ledger:is_stale(found.buf) or nil
    end
    for buf in pairs(stale) do
      ledger:ask_again(buf)
    end
    task:wait(function()
      return not vim.iter(pairs(stale)):any(function(buf)
        return ledger:is_stale(buf) or not ledger:is_quiet()
      end)
    end)
    local errors = caller.cancelled() and {} or chosen()
    local ids = vim.tbl_map(function(found)
      found.told = true
      return found.id
    end, errors)
    return #errors > 0 and { ids = ids, text = describe(errors, task.cwd, "your") }
  end, config.lsp_timeout() * SECOND_LOOK_SHARE)
end

return M
