-- A bridge call that waits for language servers. It is a task with a deadline.
local tasks = require("pivi.base.task")

local M = {}

-- No event tells of all that a task waits for, such as a request that was dropped, so it looks again.
local LOOK_MS = 15
-- The answer must be on its way before the companion gives the call up.
local REPLY_MARGIN_MS = 100

---@class pivi.LspTask: pivi.Task
---@field cwd string
---@field allowed_ms number from its start to its deadline
---@field running table<vim.lsp.Client, boolean> the servers that had started before it
---@field package deadline number
---@field package caller pivi.SessionCaller
local Task = {}
Task.__index = Task

---@return number milliseconds
function M.now()
  return vim.uv.hrtime() / 1e6
end

---@return boolean
function Task:expired()
  return M.now() >= self.deadline
end

---@return boolean # whether the deadline has passed, or the call was cancelled
function Task:over()
  return self:expired() or self.caller.cancelled()
end

---@async
---@param done fun(): any
---@param most_ms? number to give up before the task is over
---@return boolean done
function Task:wait(done, most_ms)
  local limit = M.now() + (most_ms or math.huge)
  while not done() do
    if self:over() or M.now() >= limit then
      return false
    end
    self.sleep(LOOK_MS)
  end
  return true
end

---@return string # such as "2 s"
function Task:allowed()
  return ("%g s"):format(math.floor(self.allowed_ms / 100) / 10)
end

---Runs `work`, and replies with what it returns.
---@param caller pivi.SessionCaller
---@param work async fun(task: pivi.LspTask): any, string?
---@param most_ms? number
function M.start(caller, work, most_ms)
  local allowed_ms = math.max(math.min(most_ms or math.huge, caller.left_ms - REPLY_MARGIN_MS), 0)
  local task =
    { caller = caller, cwd = caller.session.workspace.root, allowed_ms = allowed_ms, deadline = M.now() + allowed_ms }
  task.running = {}
  for _, client in ipairs(package.loaded["vim.lsp"] and vim.lsp.get_clients() or {}) do
    task.running[client] = true
  end
  ---@async
  tasks.start(caller.session, "language server", function(plain)
    caller.reply(work(setmetatable(vim.tbl_extend("error", task, plain), Task)))
  end, function(ok)
    if not ok then
      caller.reply(nil, "pivi failed inside the editor. The user can see why with :checkhealth pivi.")
    end
  end)
end

return M
