-- A session's file is live in one editor at a time.
local locks = require("pivi.base.lock")
local paths = require("pivi.base.paths")

local M = {}

---A Pi that is ending may share its file with the next one.
---@type table<string, {release: fun(), users: integer}>
local claimed = {}

---@class pivi.Claim one session's hold on its file
---@field private held? {path: string, release: fun()}
local Claim = {}
Claim.__index = Claim

---@param path string Pi makes a session's file and folder only for its first message
---@return fun()? release
---@return string? refusal
local function take(path)
  local name = paths.real(path)
  if not claimed[name] then
    local release, holder = locks.take(name)
    if not release then
      return nil, "the session is live in another Neovim" .. (holder and (" (pid %d)"):format(holder) or "")
    end
    claimed[name] = { release = release, users = 0 }
  end
  local claim = claimed[name]
  claim.users = claim.users + 1
  return function()
    claim.users = claim.users - 1
    if claim.users == 0 then
      claimed[name] = nil
      claim.release()
    end
  end
end

---@param path string
---@return string? # why no session of this editor can have the file
function M.refusal(path)
  local release, refusal = take(path)
  if release then
    release()
  end
  return refusal
end

---@return pivi.Claim
function M.new()
  return setmetatable({}, Claim)
end

---@return fun() release to call once its Pi has ended
function Claim:give_up()
  local held = self.held
  self.held = nil
  return held and held.release or function() end
end

---Makes a file the session's own, in place of the one before.
---@param path? string
---@return string? refusal
function Claim:hold(path)
  if path == (self.held or {}).path then
    return nil
  end
  local release, refusal
  if path then
    release, refusal = take(path)
  end
  self:give_up()()
  self.held = path and release and { path = path, release = release }
  return refusal
end

return M
