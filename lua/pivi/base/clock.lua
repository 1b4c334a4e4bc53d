-- The time of day, as Pi's records give it.
local M = {}

---@return number # milliseconds since 1970, with a fraction
function M.now()
  local seconds, microseconds = vim.uv.gettimeofday()
  return seconds * 1000 + microseconds / 1000
end

return M
