-- An edit's before and after, side by side.
local code = require("pivi.ui.code")
local paths = require("pivi.base.paths")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")
local viewer = require("pivi.ui.viewer")

local M = {}

local MAX_FILE_BYTES = 16 * 1024 * 1024

---@class pivi.Sides
---@field before string[]
---@field after string[]
---@field first_change? integer in `after`

---Builds both sides from Pi's diff. What the diff leaves out comes from `current`, or else shows as a gap.
---@param diff string
---@param current? string[] the file as it is now
---@return pivi.Sides? # nil if `current` is no longer what the edit left
function M.sides(diff, current)
  local before = {}
  local after = {}
  local shift = 0
  local first_change
  ---@param last integer
  local function copy_up_to(last)
    for _, line in ipairs(vim.list_slice(current or {}, #after + 1, math.min(last, #(current or {})))) do
      before[#before + 1] = line
      after[#after + 1] = line
    end
  end
  for _, line in ipairs(text.lines(diff)) do
    local sign, number, content = line:match("^([ +-]) *(%d+) (.*)$")
    if sign then
      local position = sign == "+" and tonumber(number) or tonumber(number) + shift
      copy_up_to(position - 1)
      if current and sign ~= "-" and current[position] ~= content then
        return nil
      end
      first_change = first_change or sign ~= " " and #after + 1 or nil
      before[#before + 1] = sign ~= "+" and content or nil
      after[#after + 1] = sign ~= "-" and content or nil
      shift = shift + (sign == "+" and 1 or sign == "-" and -1 or 0)
    elseif not current then
      before[#before + 1] = "⋯"
      after[#after + 1] = "⋯"
    end
  end
  copy_up_to(math.huge)
  return { before = before, after = after, first_change = first_change }
end

---@param path string
---@param cwd string
---@param sides pivi.Sides
function M.side_by_side(path, cwd, sides)
  local name = text.one_line(paths.shorten(path, cwd))
  local windows = viewer.tab({
    { name = "before/" .. name, lines = sides.before },
    { name = "after/" .. name, lines = sides.after },
  })
  for _, win in ipairs(windows) do
    code.highlight_buffer(vim.api.nvim_win_get_buf(win), code.filetype_of_file(path))
    -- As :diffthis would, but that also changes the global 'scrollopt'.
    scratch.set_window_options(
      win,
      { diff = true, scrollbind = true, cursorbind = true, wrap = false, foldmethod = "diff" }
    )
  end
  vim.api.nvim_win_set_cursor(0, { math.max(math.min(sides.first_change or 1, #sides.after), 1), 0 })
  vim.cmd("normal! zz")
end

---@param call pivi.Call an edit with a diff
---@param cwd string
function M.show(call, cwd)
  local path = (tools.place(call, cwd) or { path = "" }).path
  local content = paths.read(path, MAX_FILE_BYTES)
  local current = content and text.lines((text.without_bom(content):gsub("\r\n", "\n"):gsub("\n$", "")))
  M.side_by_side(path, cwd, current and M.sides(call.details.diff, current) or assert(M.sides(call.details.diff)))
end

return M
