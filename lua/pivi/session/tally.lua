-- What a session works on and which files it has changed, kept at hand so that asking walks no conversation.
local paths = require("pivi.base.paths")
local said = require("pivi.session.stored.said")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Tallied
---@field prompt? string the last one, in a line
---@field files string[] as the user is told them, in the order of their first change
---@field count integer of the changed files; a call names only its first hundred

---@class pivi.Tally
---@field known pivi.Tallied
---@field private session pivi.Session
---@field package job pivi.Job
---@field private conversation? pivi.Conversation
---@field private turn integer where the last turn begins: the calls before it have ended
---@field private next? integer the entry at which a walk goes on
---@field private counted table<string|pivi.Call, true>
---@field private spellings table<string, true> the paths that need no second resolving
---@field private again? boolean entries that the walk has passed may have changed
local Tally = {}
Tally.__index = Tally

---@param session pivi.Session
---@return pivi.Tally
function M.new(session)
  local self = setmetatable({ session = session, known = { files = {}, count = 0 } }, Tally)
  self.job = scheduler.job(session.label, "count changed files", function(spent)
    return self:walk(spent)
  end)
  return self
end

---@private
---@param path string
function Tally:add_file(path)
  if self.spellings[path] then
    return
  end
  self.spellings[path] = true
  local root = self.session.workspace.root
  local name = paths.shorten(paths.resolve(path, root), root)
  if not self.counted[name] then
    self.counted[name] = true
    table.insert(self.known.files, name)
    self.known.count = self.known.count + 1
  end
end

---@private
---@param call pivi.Call
function Tally:add_call(call)
  local changes = call.changes
  if changes then
    for _, file in ipairs(changes.files) do
      self:add_file(vim.startswith(file.path, "/") and file.path or "./" .. file.path)
    end
    if changes.count > #changes.files and not self.counted[call] then
      self.counted[call] = true
      self.known.count = self.known.count + changes.count - #changes.files
    end
  elseif call.state == "done" and (call.name == "edit" or call.name == "write") then
    -- An edit that changed only its own file has no summary.
    local written = text.of(call.args.path)
    local located = call.details and call.details.located
    local meant = type(located) == "table" and text.of(located[written]) or ""
    self:add_file(meant ~= "" and meant or written)
  end
end

---@package
---@param spent fun(): boolean
---@return boolean more
function Tally:walk(spent)
  local conversation = self.session.live.conversation
  if conversation.loading then
    return false
  elseif conversation ~= self.conversation then
    self.conversation = conversation
    self.known = { files = {}, count = 0 }
    self.counted = {}
    self.spellings = {}
    self.turn = conversation.first
    self.next = nil
  end
  for index = self.next or self.turn, conversation.last do
    local entry = conversation.entries[index]
    if entry.kind == "user" then
      self.turn = index
    elseif entry.kind == "call" then
      self:add_call(entry --[[@as pivi.Call]])
      if spent() then
        self.next = index + 1
        return true
      end
    end
  end
  local again = self.next ~= nil and self.again
  local prompt = conversation.entries[self.turn]
  self.next = nil
  self.again = false
  self.known.prompt = prompt and prompt.kind == "user" and said.label(prompt.text) or nil
  self.session:changed()
  return again or false
end

---@param whole? boolean a call of an earlier turn may have changed more
function Tally:refresh(whole)
  self.conversation = not whole and self.conversation or nil
  self.again = true
  self.job:request()
end

return M
