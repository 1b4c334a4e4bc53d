-- Pi reports an edit as lines of a sign, a line number and the text.
local code = require("pivi.ui.code")
local file = require("pivi.ui.tools.file")
local text = require("pivi.base.text")

local PREVIEW_LINES = 10
-- Of a longer diff, so that the new lines show beside the old.
local LINES_OF_A_RUN = 4

---@param line string
---@return integer? # the bytes before the text, on a line that the edited file has
local function margin_after_edit(line)
  return select(2, line:find("^[ +] *%d+ "))
end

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
  local shift = 0
  local place
  for _, line in ipairs(vim.list_slice(text.lines(diff), 1, body_line)) do
    local sign, number = line:match("^([ +-]) *(%d+)")
    if sign then
      place = sign == "+" and tonumber(number) or tonumber(number) + shift
      shift = shift + (sign == "+" and 1 or sign == "-" and -1 or 0)
    end
  end
  return place
end

---@type pivi.Previewer
local function changed_lines(diff)
  local all = {}
  local starts = {}
  local run = 0
  for number, line in ipairs(diff) do
    if line:find("^[+-]") then
      run = line:byte() == (diff[number - 1] or ""):byte() and run + 1 or 1
      all[#all + 1] = number
      starts[#starts + 1] = run <= LINES_OF_A_RUN and number or nil
    end
  end
  return #all <= PREVIEW_LINES and all or vim.list_slice(starts, 1, 2 * LINES_OF_A_RUN)
end

---@type pivi.Look
return {
  subject = file.subject,
  about_file = true,
  outcome = function(call)
    local diff = "\n" .. diff_of(call)
    local _, added = diff:gsub("\n%+", "")
    local _, removed = diff:gsub("\n%-", "")
    local review = text.of(call.details and call.details.review)
    return (diff == "\n" and "no diff stored" or ("+%d -%d"):format(added, removed))
      .. (review ~= "" and ", " .. review or "")
  end,
  body = diff_of,
  preview = changed_lines,
  paint = function(canvas, call)
    for number, line in canvas:each_line() do
      local sign = line:sub(1, 1)
      if sign == "+" then
        canvas:fill(number, "PiviAdded")
      elseif sign == "-" then
        canvas:fill(number, "PiviRemoved")
        -- DiffDelete is made for filler lines, and some colour schemes give it no legible text.
        canvas:highlight(number, 0, #line, "PiviRemovedText")
      else
        canvas:highlight(number, 0, margin_after_edit(line) or #line, "PiviLineNumber")
      end
    end
    code.paint(canvas, file.filetype(call), margin_after_edit)
  end,
  place = function(call, cwd, body_line)
    local first = call.details and call.details.firstChangedLine
    return file.place(call, cwd, body_line and line_after_edit(diff_of(call), body_line) or first)
  end,
}
