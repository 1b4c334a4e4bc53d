-- What went wrong inside pivi. `:Pi reload` keeps this module, so the list covers every child there has been.
local M = {}

---@class pivi.Failure
---@field child string
---@field handler string
---@field error string

---@type pivi.Failure[]
local failures = {}

---@type table<string, true>
local announced = {}

local function announce() end

---@param announcer fun() tells the user; called at the first failure of each handler
function M.set_announcer(announcer)
  announce = announcer
end

---Calls `handler`, and keeps its error instead of raising it.
---@param child string whose work this is
---@param name string
---@param handler function
---@param ... any
---@return any result nil after an error
function M.protect(child, name, handler, ...)
  local ok, result = xpcall(handler, debug.traceback, ...)
  if ok then
    return result
  end
  failures[#failures + 1] = { child = child, handler = name, error = tostring(result) }
  -- A handler of deltas can fail thousands of times in one answer.
  if not announced[name] then
    announced[name] = true
    announce()
  end
end

---@return pivi.Failure[]
function M.list()
  return vim.deepcopy(failures)
end

return M
