-- Lists for the model, cut at a limit with a count of the rest.
local M = {}

M.MAX_LINES = 300

---@param count integer of the items that are left out
---@return string? # the last line, if there are any
function M.more(count)
  return count > 0 and ("[and %d more]"):format(count) or nil
end

---@generic T
---@param items T[]
---@param describe fun(item: T): string
---@param none? string stands for an empty list
---@return string
function M.of(items, describe, none)
  local lines = vim.tbl_map(describe, vim.list_slice(items, 1, M.MAX_LINES))
  lines[#lines + 1] = M.more(#items - M.MAX_LINES)
  return #items == 0 and none or table.concat(lines, "\n")
end

return M
