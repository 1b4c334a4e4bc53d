-- Long work as straight code: a coroutine that runs in the scheduler's slices, and can wait.
local scheduler = require("pivi.base.scheduler")

local M = {}

---@alias pivi.TaskOwner {label: string, child?: pivi.Child}

---@class pivi.Task
---@field pause fun() lets the editor read keys and draw, if the slice is spent
---@field sleep fun(ms: integer)
---@field await fun(begin: fun(go_on: fun())) until `begin` has called that, which is safe in a fast callback
---@field ask fun(command: table): pivi.Response of the child that its owner had when the task began

local GONE = { success = false, error = "Pi has ended", exited = true }

local unfinished = 0
---@type fun()[]
local after_last = {}

local function count_finished()
  unfinished = unfinished - 1
  while unfinished == 0 and after_last[1] do
    table.remove(after_last, 1)()
  end
end

---@return boolean
function M.any_unfinished()
  return unfinished > 0
end

---@param callback fun() called when the tasks that are under way have ended
function M.after_last(callback)
  after_last[#after_last + 1] = callback
end

---@param owner pivi.TaskOwner
---@param name string
---@param work fun(task: pivi.Task)
---@param ended? fun(ok: boolean) called at its end, even after an error
function M.start(owner, name, work, ended)
  local child = owner.child
  local thread = coroutine.create(work)
  local task = {}
  ---@type fun(): boolean
  local spent
  local job = scheduler.job(owner.label, name, function(slice_spent)
    spent = slice_spent
    local ok, more = coroutine.resume(thread, task)
    if coroutine.status(thread) == "dead" then
      count_finished()
      if ended then
        ended(ok)
      end
    end
    if not ok then
      error(debug.traceback(thread, more), 0)
    end
    return more and coroutine.status(thread) ~= "dead"
  end)
  function task.pause()
    if spent() then
      coroutine.yield(true)
    end
  end
  function task.await(begin)
    begin(function()
      job:request()
    end)
    coroutine.yield(false)
  end
  function task.sleep(ms)
    task.await(function(go_on)
      vim.defer_fn(go_on, ms)
    end)
  end
  function task.ask(command)
    local response = GONE
    if child and owner.child == child then
      child:request(command, function(answer)
        response = answer
        job:request()
      end)
      coroutine.yield(false)
    end
    return response
  end
  unfinished = unfinished + 1
  job:request()
end

return M
