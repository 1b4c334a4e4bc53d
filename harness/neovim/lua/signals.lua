-- Tells the harness which processes the editor's Lua starts and signals, so that it knows a Pi that was asked to end.
local notify_harness = require("e2e_harness.notify_harness")

local M = {}

local uv = vim.uv

---@param signal? integer|string
---@return boolean
local function ends(signal)
  return signal ~= 0
end

function M.watch()
  local spawn = uv.spawn
  local kill = uv.kill
  local process_kill = uv.process_kill
  local function kill_child(process, signal)
    if ends(signal) then
      notify_harness("signalled", uv.process_get_pid(process))
    end
    return process_kill(process, signal)
  end
  rawset(uv, "process_kill", kill_child)
  rawset(uv, "kill", function(pid, signal)
    if ends(signal) then
      notify_harness("signalled", pid)
    end
    return kill(pid, signal)
  end)
  rawset(uv, "spawn", function(...)
    local process, pid, problem = spawn(...)
    if not process then
      return process, pid, problem
    end
    -- All process handles share these methods.
    getmetatable(process).__index.kill = kill_child
    notify_harness("spawned", pid)
    return process, pid
  end)
end

return M
