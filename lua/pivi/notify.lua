-- Messages to the user.
local scheduler = require("pivi.scheduler")

local M = {}

---@param level integer
---@return fun(message: string)
local function at(level)
  return function(message)
    -- Outside the caller: in a command or a mapping, an error message would be raised as an exception.
    scheduler.outside(function()
      vim.notify("pivi: " .. message, level)
    end)
  end
end

M.info = at(vim.log.levels.INFO)
M.warn = at(vim.log.levels.WARN)
M.error = at(vim.log.levels.ERROR)

return M
