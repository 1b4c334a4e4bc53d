-- Tells whether the editor still has work to do.
local M = {}

local scheduled = 0

function M.watch()
  local schedule = vim.schedule
  rawset(vim, "schedule", function(callback)
    if type(callback) ~= "function" then
      return schedule(callback)
    end
    scheduled = scheduled + 1
    return schedule(function()
      scheduled = scheduled - 1
      return callback()
    end)
  end)
end

---@param pid integer
---@param found integer[]
---@return integer[]
local function descendants(pid, found)
  for _, child in ipairs(vim.api.nvim_get_proc_children(pid)) do
    found[#found + 1] = child
    descendants(child, found)
  end
  return found
end

---@param busy_probe string a chunk that returns true while the plugin has work queued
---@return { scheduled: integer, busy: boolean, descendants: integer[] }
function M.state(busy_probe)
  return {
    scheduled = scheduled,
    busy = assert(loadstring(busy_probe, "=busy probe"))() and true or false,
    descendants = descendants(vim.uv.os_getpid(), {}),
  }
end

return M
