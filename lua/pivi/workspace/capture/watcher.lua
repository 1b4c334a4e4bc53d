-- Watches one project for all the sessions that work in it, and puts each change down to a call.
local clock = require("pivi.base.clock")
local git = require("pivi.workspace.capture.git")
local mirrors = require("pivi.workspace.capture.mirror")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")
local threads = require("pivi.workspace.capture.thread")
local watches = require("pivi.workspace.capture.watch")

local M = {}

local MIRRORS = vim.fn.stdpath("cache") .. "/pivi/mirrors"
local OWN_FOLDERS = vim.tbl_map(function(what)
  local folder = vim.fn.stdpath(what) --[[@as string]]
  return (vim.uv.fs_realpath(folder) or folder) .. "/"
end, { "cache", "state" })
local PIS_SESSION = "/%d%d%d%d%-%d%d%-%d%dT[%d%-]+Z_[^/]*%.jsonl$"
local WEEK = 7 * 24 * 60 * 60
local RIVAL = "another session's call ran beside it, and either may have made a change"
-- Sorts a call's step before the save that ended it.
local MOMENT_MS = 0.01

---@class pivi.Watcher
---@field project pivi.Project
---@field users table<pivi.Workspace, true>
---@field kept table<string, true> the paths that an edit tool has touched
---@field private open pivi.Watch[] oldest first
---@field private line pivi.Line
---@field private folder? string
---@field private mirror? pivi.Mirror once it has had its first look
---@field private refusal? pivi.Refusal of the last first look
---@field private saves? pivi.Saves while a watch is open
local Watcher = {}
Watcher.__index = Watcher

local made = 0

---@param project pivi.Project
---@return pivi.Watcher
function M.new(project)
  return setmetatable({ project = project, users = {}, kept = {}, open = {}, line = threads.line() }, Watcher)
end

---@param folder string
local function remove(folder)
  -- What a git that was just ended still writes there is left for the sweep.
  pcall(vim.fs.rm, folder, { recursive = true, force = true })
  vim.uv.fs_rmdir(MIRRORS)
end

---Removes the copies that killed editors have left.
function M.sweep()
  for name in vim.fs.dir(MIRRORS) do
    local pid, host = name:match("^(%d+)%-%d+%-(.*)$")
    local stat = vim.uv.fs_stat(MIRRORS .. "/" .. name)
    local is_left = host == vim.uv.os_gethostname() and select(3, vim.uv.kill(tonumber(pid) or 0, 0)) == "ESRCH"
    if is_left or stat and os.time() - stat.mtime.sec > WEEK then
      remove(MIRRORS .. "/" .. name)
    end
  end
end

function Watcher:drop_mirror()
  self.mirror = nil
  if self.folder then
    git.stop(self.folder)
    remove(self.folder)
    self.folder = nil
  end
end

---Ends it for good.
function Watcher:close()
  self.refusal = git.ENDED
  self:drop_mirror()
end

---@return boolean
function Watcher:is_ready()
  return self.mirror ~= nil or self.refusal ~= nil
end

---@private
function Watcher:check()
  if self.refusal then
    error(self.refusal)
  end
end

---@private
---@return fun(path: string): boolean
function Watcher:own_files()
  local sessions = {}
  for workspace in pairs(self.users) do
    local _, file = workspace.store.identify()
    sessions[file and vim.uv.fs_realpath(file) or ""] = true
  end
  return function(path)
    return sessions[path]
      or saves.is_backup(path)
      or vim.startswith(path, OWN_FOLDERS[1])
      or vim.startswith(path, OWN_FOLDERS[2])
      or vim.endswith(path, ".jsonl") and path:find(PIS_SESSION) ~= nil
  end
end

---@private
---@param path string
---@param change pivi.Noticed
---@param at number
---@return pivi.WatchedStep[] # what is left of it around the editor's own saves
function Watcher:without_saves(path, change, at)
  local own = self.saves and self.saves.by_path[path]
  local last = { path = path, from = change.from, to = change.to, at = at, saves = self.saves }
  local steps = {}
  for _, save in ipairs(own or {}) do
    local before = { path = path, from = last.from, to = save.from, at = save.at - MOMENT_MS }
    steps[#steps + 1] = not save.is_silent and before or nil
    last.from = saves.state_after(save, last.from)
  end
  if own then
    -- A save may have come after the look.
    last.to = states.read(path)
    self.saves.by_path[path] = nil
    self.mirror:override(path, last.to)
  end
  saves.account_for(path, last.to)
  steps[#steps + 1] = last
  return vim.tbl_filter(function(step)
    return not states.same(step.from, step.to)
  end, steps)
end

---@private
---@param found pivi.Findings
---@param running pivi.Watch[]
function Watcher:hand_out(found, running)
  local at = clock.now()
  local steps_of = {}
  for path, change in pairs(found.changes) do
    local steps = self:without_saves(path, change, at)
    local owner, rivals = watches.owner_of(running, path, change.time)
    if owner and steps[1] then
      steps_of[owner] = vim.list_extend(steps_of[owner] or {}, steps)
      for _, rival in ipairs(states.is_of_folder(change) and {} or rivals) do
        rival:add_gap(RIVAL)
        owner:add_gap(RIVAL)
      end
    end
  end
  for owner, steps in pairs(steps_of) do
    owner:add(steps)
  end
  for _, gap in ipairs(found.gaps) do
    local owner = watches.owner_of(running, gap.path, gap.time)
    if owner then
      owner:add_gap(gap.cause)
    end
  end
end

---@private
---@param noted table<string, integer> how many saves of each path a look has had from its start
function Watcher:drop_saves(noted)
  for path, count in pairs(noted) do
    local own = self.saves and self.saves.by_path[path] or {}
    if own[1] then
      self.saves.by_path[path] = own[count + 1] and vim.list_slice(own, count + 1)
    end
  end
end

---With no call running, a save that came during the look is no change to tell, whether or not the copy has it.
---@private
function Watcher:skip_saves()
  for path in pairs(self.saves and self.saves.by_path or {}) do
    if self.mirror:knows(path) then
      self.mirror:override(path, (states.read(path)))
      self.saves.by_path[path] = nil
    end
  end
end

---@private
---@param opening? pivi.Watch
---@param handed_out fun()
function Watcher:compare(opening, handed_out)
  self:check()
  local mirror = self.mirror
  if not mirror then
    made = made + 1
    self.folder = ("%s/%d-%d%.0f-%s"):format(MIRRORS, vim.uv.os_getpid(), made, clock.now(), vim.uv.os_gethostname())
    mirror = mirrors.create(self.folder, self.project)
  end
  -- Pi prepares all the calls of an answer before it runs any.
  local running = vim.tbl_filter(function(watch)
    return watch.armed and (watch.goes_on or not (opening and watch.workspace == opening.workspace))
  end, self.open)
  local noted = {}
  for path, own in pairs(self.saves and self.saves.by_path or {}) do
    noted[path] = #own
  end
  for path in pairs(self.kept) do
    mirror:keep(path)
  end
  ---@param found pivi.Findings
  local function hand_out(found)
    self:check()
    self:hand_out(found, running)
    self:drop_saves(noted)
    handed_out()
  end
  mirror:look({ wanted = running[1] ~= nil, also = noted, is_own = self:own_files(), found = hand_out })
  self:check()
  self.mirror = mirror
  if not running[1] then
    self:skip_saves()
  end
end

---@private
---@param opening? pivi.Watch
---@param ended fun(refusal?: string) for a watch that opens, called only once the copy is up to date
function Watcher:look(opening, ended)
  local is_told = false
  self.line:add(function()
    self:compare(opening, function()
      is_told = not opening
      if is_told then
        ended()
      end
    end)
  end, function(refusal)
    if refusal then
      -- A copy that has served is made again for the next call. One that could not be made waits for the next prompt.
      self.refusal = self.refusal or not self.mirror and refusal or nil
      self:drop_mirror()
      for _, watch in ipairs(self.open) do
        -- One whose first look is still to come will get a new copy.
        if watch.armed or watch == opening then
          watch.armed = false
          watch:miss(refusal.refusal)
        end
      end
    end
    if not is_told then
      ended(refusal and refusal.refusal)
    end
  end)
end

---Makes the first copy ahead of the first call, and a new one in place of one that has grown too much.
---Ignored files are listed only here: one that comes during a run is the run's own work.
function Watcher:prepare()
  if self.open[1] then
    return
  elseif self.mirror and self.mirror.added_bytes > mirrors.MAX_BYTES / 4 then
    self:drop_mirror()
  end
  self.refusal = self.refusal and self.refusal.lasting and self.refusal or nil
  if not self:is_ready() and not self.folder then
    self:look(nil, function() end)
  elseif self.mirror then
    -- What fails here fails the next look too, which says so.
    self.line:add(function()
      if self.mirror then
        self.mirror:note_ignored()
      end
    end, function() end)
  end
end

---@param watch pivi.Watch
function Watcher:forget(watch)
  watch.armed = false
  self.open = vim.tbl_filter(function(other)
    return other ~= watch
  end, self.open)
  if self.saves and not self.open[1] then
    saves.unfollow(self.saves)
    self.saves = nil
  end
end

---@param watch pivi.Watch
---@param armed fun() called when the call may run
function Watcher:begin(watch, armed)
  table.insert(self.open, watch)
  self.saves = self.saves or saves.follow()
  self:look(watch, function(refusal)
    watch.armed = not refusal and vim.list_contains(self.open, watch)
    armed()
  end)
end

---@param watch pivi.Watch
---@param ended fun()
function Watcher:finish(watch, ended)
  local function close()
    if not watch.goes_on then
      self:forget(watch)
    end
    ended()
  end
  if watch.armed then
    self:look(nil, close)
  else
    close()
  end
end

return M
