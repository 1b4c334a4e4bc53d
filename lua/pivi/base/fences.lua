-- Markdown's code fences.
local M = {}

---@class pivi.Fence
---@field line integer
---@field marker string
---@field language string

---@param line string
---@param number integer
---@param open pivi.Fence|false
---@return pivi.Fence|false # the fence that is open after this line
function M.after(line, number, open)
  local marker, rest = line:match("^%s*(```+)([^`]*)$")
  if not marker then
    marker, rest = line:match("^%s*(~~~+)(.*)$")
  end
  if not marker then
    return open
  elseif not open then
    return { line = number, marker = marker, language = rest:match("[%w_+#-]+") or "" }
  end
  return not (vim.startswith(marker, open.marker) and not rest:find("%S")) and open
end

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
