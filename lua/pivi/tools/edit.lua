-- Pi reports an edit as lines of a sign, a line number and the text.
local file = require("pivi.tools.file")
local text = require("pivi.text")

local GROUPS = { ["+"] = "PiviAdded", ["-"] = "PiviRemoved" }

---@param call pivi.Call
---@return string
local function diff_of(call)
  return text.of(call.details and call.details.diff)
end

---The line of the edited file that a line of the diff stands for. Only added lines carry their new number.
---@param diff string
---@param body_line integer
---@return integer?
local function line_after_edit(diff, body_line)
  local shift, place = 0, nil
  for _, line in ipairs(vim.list_slice(text.lines(diff), 1, body_line)) do
    local sign, number = line:match("^([ +-]) *(%d+)")
    if sign then
      place = sign == "+" and tonumber(number) or tonumber(number) + shift
      shift = shift + (sign == "+" and 1 or sign == "-" and -1 or 0)
    end
  end
  return place
end

---@type pivi.Look
return {
  subject = file.subject,
  outcome = function(call)
    local diff = "\n" .. diff_of(call)
    local _, added = diff:gsub("\n%+", "")
    local _, removed = diff:gsub("\n%-", "")
    return diff == "\n" and "no diff stored" or ("+%d -%d"):format(added, removed)
  end,
  body = diff_of,
  paint = function(canvas)
    for number, line in canvas:each_line() do
      local margin = #(line:match("^[ +-] *%d+") or line)
      local group = GROUPS[line:sub(1, 1)]
      if group then
        canvas:fill(number, group)
      else
        canvas:highlight(number, 0, margin, "PiviDim")
      end
    end
  end,
  place = function(call, cwd, body_line)
    local first = call.details and call.details.firstChangedLine
    return file.place(call, cwd, body_line and line_after_edit(diff_of(call), body_line) or first)
  end,
}
