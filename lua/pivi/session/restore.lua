-- Loads a stored conversation in slices, and keeps it in agreement with Pi, whose leaf wins.
local branches = require("pivi.session.stored.branch")
local conversations = require("pivi.session.conversation")
local drafts = require("pivi.session.draft.recover")
local entries = require("pivi.session.conversation.entries")
local extension_ui = require("pivi.features.extension_ui")
local files = require("pivi.session.stored.file")
local scheduler = require("pivi.base.scheduler")
local state = require("pivi.session.info")

local M = {}

---@class pivi.Mark how far the conversation is known to agree with Pi's
---@field session? string its id
---@field last? string the last entry in file order
---@field leaf? string
---@field trusted? boolean an old file: Pi gives its entries new ids, so they cannot be compared

---@class pivi.Check of the history, while it is under way
---@field actions fun()[] that wait for its end
---@field again? true another is to follow

---@class pivi.Source
---@field version integer
---@field previous fun(): (table|false|nil), string? the entry before the last one given; false for a line that is none
---@field close fun()

---@class pivi.LoadOptions
---@field leaf? string|false
---@field in_place? boolean keep the old text on screen until the new is whole, and then the cursor and folds

---@param file pivi.SessionFile
---@return pivi.Source
function M.source_of(file)
  return {
    version = file.header.version,
    previous = function()
      return file:previous_entry()
    end,
    close = function()
      file:close()
    end,
  }
end

---@param session pivi.Session
---@param source pivi.Source
---@param options pivi.LoadOptions
---@param callback fun(problem?: string)
function M.load(session, source, options, callback)
  local conversation = conversations.new()
  local branch = branches.new(source.version, function(stored)
    conversation:prepend_stored(stored)
  end, options.leaf)
  conversation.loading = true
  if not options.in_place then
    session:show(conversation)
  end
  ---@param problem? string
  local function finish(problem)
    source.close()
    session.cancel_loading = nil
    conversation:finish_loading()
    if problem then
      session:show(conversations.new())
    elseif options.in_place then
      session:show(conversation, session.place or session.transcript:remember_place())
    end
    session.place = nil
    session.mark = { session = session.state.id, last = branch.last, leaf = branch.leaf, trusted = source.version < 2 }
    callback(problem)
  end
  local job = scheduler.job(session.label, "restore", function(spent)
    repeat
      local stored, problem = source.previous()
      problem = stored and branch:take(stored) or problem
      if problem or stored == nil then
        return finish(problem or branch:finish())
      end
    until spent()
    return true
  end)
  session.cancel_loading = function()
    job:cancel()
    source.close()
    session.cancel_loading, conversation.loading = nil, false
  end
  job:request()
end

---@param mark pivi.Mark
---@param data {entries: table[], leafId?: string} what came after the mark
---@return boolean # whether those entries just carry on the branch that is shown
local function carries_on(mark, data)
  local parent = mark.leaf
  for _, stored in ipairs(data.entries) do
    if stored.parentId ~= parent then
      return false
    end
    parent = stored.id
  end
  return data.leafId == parent
end

---@param session pivi.Session
---@param leaf? string
---@param callback fun(problem?: string)
---@return nil
local function load_again(session, leaf, callback)
  local file = session.state.file and files.open(session.state.file)
  if file then
    -- Pi works in the folder of a session that it has switched to.
    local switched = session.stored ~= file.header.id
    session.stored, session.workspace.root = file.header.id, file.header.cwd or session.workspace.root
    if switched then
      drafts.restore(session, false)
    end
    return M.load(session, M.source_of(file), { leaf = leaf or false }, callback)
  end
  session:request({ type = "get_entries" }, function(data)
    local function previous()
      return table.remove(data.entries)
    end
    M.load(
      session,
      { version = 3, previous = previous, close = function() end },
      { leaf = data.leafId or false },
      callback
    )
  end)
end

---@param list table[]
---@return integer
local function count_shown(list)
  return vim.iter(list):fold(0, function(count, stored)
    return count + #entries.from_stored(stored)
  end)
end

---Asks Pi which session and leaf it is on, and loads the history again if the transcript shows another.
---@param session pivi.Session
---@param callback fun(problem?: string)
function M.confirm(session, callback)
  state.refresh(session, function()
    local mark = session.mark or { session = session.state.id }
    local same_session = mark.session == session.state.id
    session.child:request({ type = "get_entries", since = same_session and mark.last or nil }, function(response)
      if response.exited then
        return
      elseif not response.success then
        session.mark = {}
        return M.confirm(session, callback)
      end
      local data = response.data
      local agrees = same_session and (mark.trusted or carries_on(mark, data))
      if agrees and session.phase == "starting" and not mark.trusted then
        -- Another Pi may have added to the file since it was read.
        agrees = count_shown(data.entries) <= session.live.conversation.last
      end
      session.stale = not agrees and (session.state.running or session.shell ~= nil)
      if agrees then
        local last = data.entries[#data.entries]
        session.mark = { session = mark.session, last = last and last.id or mark.last, leaf = data.leafId }
      elseif not session.stale then
        return load_again(session, data.leafId, callback)
      end
      callback()
    end)
  end)
end

---Confirms the history after something that may have changed it unseen. Messages wait meanwhile.
---@param session pivi.Session
function M.check(session)
  if session.check then
    session.check.again = true
    return
  end
  local check, release = { actions = {} }, session.outbox:hold()
  session.check, session.stale = check, false
  state.refresh_commands(session)
  M.confirm(session, function(problem)
    session.check = nil
    release()
    if problem then
      return require("pivi.session.lifecycle").refuse_history(session, problem)
    end
    extension_ui.keep_notices(session)
    if check.again then
      M.check(session)
    end
    for _, action in ipairs(check.actions) do
      M.when_checked(session, action)
    end
  end)
end

---A check may replace the transcript, and what was added to it meanwhile.
---@param session pivi.Session
---@param action fun() called once the transcript shows Pi's branch, unless Pi ends first
function M.when_checked(session, action)
  if session.check then
    table.insert(session.check.actions, action)
  else
    action()
  end
end

return M
