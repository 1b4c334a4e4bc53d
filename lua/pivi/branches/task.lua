-- Long work as straight code: it runs in the scheduler's slices, and can wait for Pi's answers.
local scheduler = require("pivi.scheduler")

local M = {}

---@class pivi.Task
---@field pause fun() lets the editor have its turn, if the slice is spent
---@field ask fun(command: table): pivi.Response of the child that the session had when the task began

local GONE = { success = false, error = "Pi has ended", exited = true }

---@param session pivi.Session that is ready
---@param name string
---@param work fun(task: pivi.Task)
---@param always? fun() called at its end, even after an error
function M.start(session, name, work, always)
  local child, thread, task = session.child, coroutine.create(work), {}
  ---@type fun(): boolean
  local spent
  local job = scheduler.job(session.label, name, function(slice_spent)
    spent = slice_spent
    local ok, more = coroutine.resume(thread, task)
    if always and coroutine.status(thread) == "dead" then
      always()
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
  function task.ask(command)
    local response = GONE
    if child and session.child == child then
      child:request(command, function(answer)
        response = answer
        job:request()
      end)
      coroutine.yield(false)
    end
    return response
  end
  job:request()
end

return M
