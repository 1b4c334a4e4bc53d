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

---Neovim copies a terminal's output to its buffer on a timer of 10 ms, with no event. A longer timer fires after it.
local function await_terminals()
  local shown = vim.iter(vim.api.nvim_tabpage_list_wins(0)):any(function(window)
    return vim.bo[vim.api.nvim_win_get_buf(window)].buftype == "terminal"
  end)
  if shown then
    local fired = false
    vim.fn.timer_start(11, function()
      fired = true
    end)
    vim.wait(1000, function()
      return fired
    end, 1)
  end
end

---@param busy_probe string a chunk that returns true while the plugin has work queued
---@return { scheduled: integer, busy: boolean, descendants: integer[] }
function M.state(busy_probe)
  await_terminals()
  return {
    scheduled = scheduled,
    busy = assert(loadstring(busy_probe, "=busy probe"))() and true or false,
    descendants = descendants(vim.uv.os_getpid(), {}),
  }
end

return M
