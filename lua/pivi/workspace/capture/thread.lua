-- Work that goes on while the editor waits at a prompt: coroutines that run in fast callbacks, and so use no vim.fn.
local failures = require("pivi.base.failures")
local scheduler = require("pivi.base.scheduler")

local M = {}

---@type fun(): boolean
local spent

---@type table<thread, fun(thrown?: any)>
local endings = {}

---@param thread thread
---@param ... any
local function resume(thread, ...)
  spent = scheduler.stopwatch()
  local ok, thrown = coroutine.resume(thread, ...)
  if coroutine.status(thread) == "dead" then
    local ended = endings[thread]
    endings[thread] = nil
    ended(not ok and (type(thrown) == "table" and thrown or debug.traceback(thread, thrown)) or nil)
  end
end

---@param begin fun(go_on: fun(...: any)) calls that later, once
---@return any ... what that was given
function M.wait(begin)
  local thread = coroutine.running()
  begin(function(...)
    resume(thread, ...)
  end)
  return coroutine.yield()
end

---@param ms integer
---@param action fun()
---@return fun() cancel
function M.after(ms, action)
  local timer = assert(vim.uv.new_timer())
  local function cancel()
    if not timer:is_closing() then
      timer:close()
    end
  end
  timer:start(ms, 0, function()
    cancel()
    action()
  end)
  return cancel
end

---Lets the editor read keys and draw, if the slice is spent.
function M.pause()
  if spent() then
    M.wait(function(go_on)
      vim.uv.update_time()
      M.after(1, go_on)
    end)
  end
end

---@class pivi.Line work that is done one piece after another
---@field private waiting {work: fun(), ended: fun(refusal?: pivi.Refusal)}[] the first is under way
local Line = {}
Line.__index = Line

---@return pivi.Line
function M.line()
  return setmetatable({ waiting = {} }, Line)
end

---@private
function Line:start()
  local piece = self.waiting[1]
  local arrived = scheduler.expect()
  local thread = coroutine.create(piece.work)
  endings[thread] = function(thrown)
    if type(thrown) == "string" then
      failures.protect("editor", "capture", error, thrown, 0)
      thrown = { refusal = "pivi failed; see :checkhealth pivi" }
    end
    failures.protect("editor", "capture", piece.ended, thrown)
    table.remove(self.waiting, 1)
    if self.waiting[1] then
      self:start()
    end
    arrived()
  end
  M.after(0, function()
    resume(thread)
  end)
end

---@param work fun()
---@param ended fun(refusal?: pivi.Refusal)
function Line:add(work, ended)
  table.insert(self.waiting, { work = work, ended = ended })
  if not self.waiting[2] then
    self:start()
  end
end

return M
