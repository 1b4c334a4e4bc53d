-- Restores a stored conversation, and keeps it in agreement with Pi, whose leaf wins.
local conversations = require("pivi.session.conversation")
local entries = require("pivi.session.conversation.entries")
local files = require("pivi.session.stored.file")
local loading = require("pivi.session.stored.load")
local recover = require("pivi.session.draft.recover")

local M = {}

---@class pivi.Mark how far the conversation is known to agree with Pi's
---@field session? string its id
---@field last? string the last entry in file order
---@field leaf? string
---@field trusted? boolean an old file: Pi gives its entries new ids, so they cannot be compared

---@class pivi.Restore
---@field mark? pivi.Mark
---@field stored? string the id of the last session that was read from a file, and so is not empty
---@field private session pivi.Session
---@field private version? integer of the file that its Pi was started from
---@field private stale? boolean the history may differ from Pi's, and is to be checked when the run ends
---@field private again? boolean another check is to follow the one that is under way
---@field private cancel_reading? fun()
local Restore = {}
Restore.__index = Restore

---@param session pivi.Session
---@return pivi.Restore
function M.new(session)
  return setmetatable({ session = session }, Restore)
end

---For a conversation that begins anew.
function Restore:forget_mark()
  self.mark = nil
end

---For when the child has gone.
function Restore:cancel()
  self.stale = false
  if self.cancel_reading then
    self.cancel_reading()
    self.cancel_reading = nil
  end
end

---@private
---@param source pivi.Source
---@param options {leaf?: string|false, in_place?: boolean} in place, the old text stays until the new is whole
---@param callback fun() not called for a broken history, which stops the session
function Restore:read(source, options, callback)
  local session = self.session
  local finish = session:begin("reading")
  local conversation
  conversation, self.cancel_reading = loading.start(session.label, source, options.leaf, function(problem, branch)
    self.cancel_reading = nil
    self.mark = { session = session.info.id, last = branch.last, leaf = branch.leaf, trusted = source.version < 2 }
    finish()
    if problem then
      session:show(conversations.new())
      session:refuse("broken session: " .. problem)
      return
    elseif options.in_place then
      session:show(conversation, true)
    end
    session.tally:refresh()
    callback()
  end)
  if not options.in_place then
    session:show(conversation)
  end
end

---Reads the file that Pi is about to start from.
---@param file pivi.SessionFile
---@param in_place? boolean the transcript shows this session already
---@param callback fun() not called for a broken history, which stops the session
function Restore:from_file(file, in_place, callback)
  self.stored = file.header.id
  self.version = file.header.version
  self:read(loading.from_file(file), { in_place = in_place }, callback)
end

---@return boolean # whether Pi is yet to start from the file, and so has nothing to add to it
function Restore:file_suffices()
  return self.session:is("restoring") and self.version == loading.CURRENT_VERSION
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

---@private
---@param leaf? string
---@param callback fun()
function Restore:read_again(leaf, callback)
  local session = self.session
  local file = session.info.file and files.open(session.info.file)
  if not file then
    session:request({ type = "get_entries" }, function(data)
      self:read(loading.from_list(data.entries), { leaf = data.leafId or false }, callback)
    end)
    return
  end
  local switched = self.stored ~= file.header.id
  self.stored = file.header.id
  -- Pi works in the folder of a session that it has switched to.
  session.workspace:move_to(file.header.cwd or session.workspace.root)
  if switched then
    recover.start(session, false)
  end
  self:read(loading.from_file(file), { leaf = leaf or false }, callback)
end

---@param list table[]
---@return integer
local function count_shown(list)
  return vim.iter(list):fold(0, function(count, stored)
    return count + #entries.from_stored(stored)
  end)
end

---Asks Pi which session and leaf it is on, and reads the history again if the transcript shows another.
---@param callback fun() not called if the session ends first
function Restore:confirm(callback)
  local session = self.session
  session.info:refresh(function()
    local mark = self.mark or { session = session.info.id }
    local same_session = mark.session == session.info.id
    local since = same_session and mark.last or nil
    session.child:request({ type = "get_entries", since = since }, function(response)
      if response.exited then
        return
      elseif not response.success and not since then
        return session:refuse("this Pi does not list its session's entries, and may be too old; see :checkhealth pivi")
      elseif not response.success then
        self.mark = {}
        return self:confirm(callback)
      end
      local data = response.data
      local agrees = same_session and (mark.trusted or carries_on(mark, data))
      if agrees and session:is("starting") and not mark.trusted then
        -- Another Pi may have added to the file since it was read.
        agrees = count_shown(data.entries) <= session.live.conversation.last
      end
      self.stale = not agrees and (session:is("answering") or session:is("in_shell"))
      if agrees then
        local last = data.entries[#data.entries]
        self.mark = { session = mark.session, last = last and last.id or mark.last, leaf = data.leafId }
      elseif not self.stale then
        return self:read_again(data.leafId, callback)
      end
      callback()
    end)
  end)
end

---@private
function Restore:begin_check()
  local session = self.session
  local finish = session:begin("checking")
  self.stale = false
  self.again = false
  session.info:refresh_commands()
  self:confirm(function()
    session.notices:carry_over()
    if self.again then
      self:begin_check()
    end
    finish()
  end)
end

---Confirms the history after something that may have changed it unseen.
function Restore:check()
  if self.session:is("checking") then
    self.again = true
  else
    self:begin_check()
  end
end

function Restore:check_if_stale()
  if self.stale then
    self:check()
  end
end

return M
