-- What the user has written for a session and not delivered: kept on disk, and put back by a later editor.
local agents = require("pivi.pi.agents")
local autosaves = require("pivi.session.draft.autosave")
local delivered = require("pivi.session.draft.delivered")
local locks = require("pivi.base.lock")
local notify = require("pivi.base.notify")
local recall = require("pivi.session.draft.recall")
local store = require("pivi.session.draft.store")
local tasks = require("pivi.base.task")

local M = {}

---A stored session's draft in the prompt of a new one. Until the user changes it, it is still the stored session's.
---@class pivi.Loan
---@field text string
---@field held_files pivi.Held[]

---@type table<pivi.Session, pivi.Loan>
local loans = {}

local swept = false

---@param session? pivi.Session
---@return boolean
local function is_off(session)
  return autosaves.is_off() and not (session and session.info.file)
end

---@param session? pivi.Session
---@param text string
---@param pending string[]
---@return table? # as `pivi.Unsent`; nil if there is nothing to keep
function M.to_save(session, text, pending)
  if not (text:find("%S") or pending[1]) or is_off(session) then
    return nil
  end
  local known = session and session.info or {}
  return {
    folder = session and session.workspace.root or vim.fn.getcwd(),
    role = (session and session.agent or agents.work).name,
    session = known.id,
    file = known.file,
    text = text,
    pending = pending,
    heard = session and pending[1] and session.outbox:heard(),
  }
end

---@param session pivi.Session
---@return string # all of the draft that is this session's own
function M.own_text(session)
  local loan = loans[session]
  local draft = session.draft:unsent()
  if loan and loan.text == draft then
    return ""
  elseif loan then
    loans[session] = nil
    session.draft.autosave:replace(loan.held_files)
    if not draft:find(loan.text, 1, true) then
      -- It may only have been in the way here.
      recall.add(session.workspace.root, loan.text)
    end
  end
  return draft
end

---Takes a borrowed draft that is unchanged out of the prompt, and leaves it on disk.
---@param session pivi.Session
---@return boolean # whether there was one
function M.end_loan(session)
  M.own_text(session)
  local loan = loans[session]
  if loan then
    loans[session] = nil
    session.draft:end_walk()
    session.draft:set("")
    for _, held in ipairs(loan.held_files) do
      held.release()
    end
  end
  return loan ~= nil
end

---@param found {path: string, saved: pivi.Unsent}[] newest first
---@param wanted fun(unsent: pivi.Unsent): boolean
---@return pivi.Held[] # those that no editor has, oldest first
local function take(found, wanted)
  local taken = {}
  for candidate in vim.iter(found):rev() do
    local held = wanted(candidate.saved) and autosaves.hold(candidate.path)
    if held then
      -- Its editor may have changed it, and ended, since it was listed.
      held.saved = store.read(held.path)
      taken[#taken + 1] = held.saved and held or held.release()
    end
  end
  return taken
end

---@param unsent pivi.Unsent
---@return boolean
local function has_stored_session(unsent)
  return unsent.file ~= nil and vim.uv.fs_stat(unsent.file) ~= nil
end

---@param session pivi.Session
---@param is_new boolean
---@return pivi.Held[]
---@return boolean? borrowed
local function take_for(session, is_new)
  local found = vim.tbl_filter(function(candidate)
    return candidate.saved.role == session.agent.name
  end, store.read_all("unsent", session.workspace.root, session.notices:warner()))
  local own = take(found, function(unsent)
    return unsent.session ~= nil and unsent.session == session.info.id or is_new and not has_stored_session(unsent)
  end)
  if own[1] or not is_new or session.draft:text() ~= "" then
    return own
  end
  for _, newest in ipairs(found) do
    local borrowed = take(found, function(unsent)
      return unsent.session == newest.saved.session
    end)
    if borrowed[1] then
      return borrowed, true
    end
  end
  return {}
end

---@param session pivi.Session
---@param is_new boolean
---@param task pivi.Task
local function put_back(session, is_new, task)
  for borrower, loan in pairs(loans) do
    if loan.held_files[1].saved.session == session.info.id then
      M.end_loan(borrower)
    end
  end
  local held_files, borrowed = take_for(session, is_new)
  local texts = {}
  for _, held in ipairs(held_files) do
    vim.list_extend(texts, delivered.missing(held.saved, task.pause))
    texts[#texts + 1] = held.saved.text:find("%S") and held.saved.text or nil
  end
  if session.discarded then
    for _, held in ipairs(held_files) do
      held.release()
    end
    return
  end
  session.draft:give_back(texts)
  if borrowed and texts[1] then
    loans[session] = { text = table.concat(texts, "\n\n"), held_files = held_files }
  else
    session.draft.autosave:replace(held_files)
  end
  session.draft.autosave:save()
  if texts[1] then
    notify.brief(
      "info",
      ("the unsent text of %s is back in the prompt"):format(borrowed and "a stored session" or "last time")
    )
  end
end

---Puts what earlier editors left for this session in its prompt. A new session also gets what has no session to
---go to or, failing that, borrows the newest draft of a stored one.
---@param session pivi.Session
---@param is_new boolean
function M.start(session, is_new)
  if is_off(session) then
    return
  end
  tasks.start(session, "recover the draft", function(task)
    put_back(session, is_new, task)
    if not swept then
      swept = true
      store.sweep(task.pause)
      locks.sweep()
    end
  end)
end

return M
