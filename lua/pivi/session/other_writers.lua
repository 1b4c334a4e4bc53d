-- Notices what another Pi has added to a live session's file, and has this session's Pi read it. No file is watched:
-- its size is looked at before anything is asked of Pi, and when the user comes back to the editor.
local entries = require("pivi.session.conversation.entries")
local files = require("pivi.session.stored.file")
local lifecycle = require("pivi.session.lifecycle")
local questions = require("pivi.session.questions")
local slash = require("pivi.session.slash")
local tasks = require("pivi.base.task")

local M = {}

---@class pivi.Rejoin what is known of the old Pi while a new one reads the file
---@field leaf? string
---@field branched boolean the other Pi has added more than bookkeeping

---@class pivi.OtherWriters
---@field rejoin? pivi.Rejoin
---@field private session pivi.Session
---@field private examined? {path: string, size: integer} how much of the file was searched
local OtherWriters = {}
OtherWriters.__index = OtherWriters

---@class pivi.Link
---@field id string
---@field parent? string
---@field counts boolean

---@param stored table
---@return pivi.Link
local function link_of(stored)
  -- Anything else, such as a name or an extension's state, may be left behind on another branch.
  local counts = stored.type == "message" or stored.customType == slash.MOVE or entries.from_stored(stored)[1] ~= nil
  return { id = stored.id, parent = stored.parentId, counts = counts }
end

---@param path string
---@param from integer
---@param task pivi.Task
---@return pivi.Link[] # the ends of the branches that were added to; one counts if anything added before it does
local function added_ends(path, from, task)
  local ends = {}
  local end_of = {}
  files.each_added(path, from, function(stored)
    local link = link_of(stored)
    local last = end_of[link.id] or link
    ends[#ends + 1] = last == link and link or nil
    last.counts = last.counts or link.counts
    end_of[link.parent or ""] = last
    task.pause()
  end)
  return ends
end

---@param session pivi.Session
---@param from integer
---@param task pivi.Task
---@return pivi.Rejoin? # nil if Pi knows all that was added, or has ended
local function find_other_writer(session, from, task)
  local rejoin
  for _, last in ipairs(added_ends(session.info.file, from, task)) do
    if not task.ask({ type = "get_entries", since = last.id }).success then
      rejoin = { branched = last.counts or rejoin ~= nil and rejoin.branched }
    end
  end
  local response = rejoin and task.ask({ type = "get_entries", since = (session.restore.mark or {}).last })
  if response and response.success then
    rejoin.leaf = response.data.leafId
    return rejoin
  end
end

---@param path string
---@param old? string the leaf of the old Pi
---@param new string that of the new one, and the last entry that it knows
---@param task pivi.Task
---@return string? way the entry to move to, if the new Pi is on another branch
---@return boolean grown the old Pi's branch goes on
local function way_back(path, old, new, task)
  local links = {}
  local anchor = old
  files.each_added(path, 0, function(stored)
    local link = (links[1] or stored.id == new) and link_of(stored)
    links[#links + 1] = link or nil
    task.pause()
    if link and link.id == anchor then
      anchor = link.counts and anchor or link.parent
      return link.counts
    end
  end)
  -- For each entry from the anchor down, the nearest at or above it that counts.
  anchor = anchor or ""
  local head = { [anchor] = anchor }
  local goal = anchor
  local way = old
  for link in vim.iter(links):rev() do
    local above = head[link.parent or ""]
    if above then
      head[link.id] = link.counts and link.id or above
      goal = link.counts and link.id or goal
      way = goal ~= anchor and head[link.id] == goal and link.id or way
    end
  end
  return head[new] ~= goal and way or nil, goal ~= anchor
end

---Pi starts from a file's last entry, which may be on the branch of either writer.
---@param session pivi.Session
---@param rejoin pivi.Rejoin
---@param task pivi.Task
local function go_on(session, rejoin, task)
  local child = session.child
  local way, grown = way_back(session.info.file, rejoin.leaf, session.restore.mark.leaf, task)
  if way then
    task.ask({
      type = "prompt",
      message = ("/%s %s"):format(slash.MOVE, vim.json.encode({ leaf = way, before = false })),
    })
  end
  if session.child ~= child then
    return
  elseif way then
    session.restore:check()
  end
  if grown then
    session.notices:add("info", "another Pi has added to this session")
  elseif rejoin.branched then
    session.notices:add("warning", "another Pi has added a branch; :Pi tree shows it")
  end
end

---@param session pivi.Session
---@return pivi.OtherWriters
function M.new(session)
  return setmetatable({ session = session }, OtherWriters)
end

---@param path string
---@param size integer how much of that file its Pi knows
function OtherWriters:note_examined(path, size)
  self.examined = { path = path, size = size }
end

function OtherWriters:forget_rejoin()
  self.rejoin = nil
end

---@param session pivi.Session
---@param work fun(task: pivi.Task)
local function search(session, work)
  local finish = session:begin("searching")
  tasks.start(session, "look for another writer", work, function()
    -- What has waited goes on only in the transcript that a check leaves.
    session:enqueue({ action = "notice", run = finish })
  end)
end

---@private
---@param path string
---@param size integer
function OtherWriters:examine(path, size)
  local session = self.session
  local before = self.examined
  local child = session.child
  self:note_examined(path, size)
  -- Of a file that is new to this editor, or was rewritten, the last entry tells enough.
  local from = before and before.path == path and before.size < size and before.size or size - 1
  search(session, function(task)
    local rejoin = find_other_writer(session, from, task)
    if not rejoin or session.child ~= child then
      return
    elseif not session:may_start("reread") then
      self.examined = before
    elseif lifecycle.reread(session) then
      self.rejoin = rejoin
    end
  end)
end

---Begins a search if one is due.
function OtherWriters:look()
  local session = self.session
  local path = session.info.file
  local rejoin = self.rejoin
  if not path or not session:is("ready") or session:is("searching") then
    return
  elseif rejoin then
    self.rejoin = nil
    search(session, function(task)
      go_on(session, rejoin, task)
    end)
  elseif session:may_start("reread") then
    local size = files.size(path)
    if size == 0 then
      self:note_examined(path, 0)
    elseif not vim.deep_equal(self.examined, { path = path, size = size }) then
      self:examine(path, size)
    end
  end
end

---Like `look`, for when nothing is to be sent. It leaves a Pi with an open question alone: a new one would not ask it.
function OtherWriters:look_if_idle()
  if self.rejoin or not questions.any_of(self.session) then
    self:look()
  end
end

return M
