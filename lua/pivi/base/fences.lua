-- Markdown's code fences.
local M = {}

---@param body string
---@param filetype? string
---@return string # the body in a fence that nothing in it can close
function M.around(body, filetype)
  local fence = "```"
  for run in body:gmatch("```+") do
    fence = #run >= #fence and run .. "`" or fence
  end
  return table.concat({ fence .. (filetype or ""):match("^[%w_]*"), body, fence }, "\n")
end

return M
