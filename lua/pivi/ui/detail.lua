-- Everything about one entry, in a floating window.
local canvases = require("pivi.ui.canvas")
local changed = require("pivi.ui.tools.changed")
local entries = require("pivi.session.conversation.entries")
local json = require("pivi.base.json")
local shape = require("pivi.ui.transcript.shape")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")
local viewer = require("pivi.ui.viewer")

local M = {}

-- A float is painted all at once, so only this far.
local PAINTED_LINES = 200

---Lists a value one leaf at a time, so that text shows as text and not as JSON's escapes.
---@param name string
---@param value any
---@param lines string[]
local function describe(name, value, lines)
  if type(value) == "table" and next(value) then
    for key, member in vim.spairs(value) do
      describe(
        type(key) == "number" and ("%s[%d]"):format(name, key) or name == "" and key or name .. "." .. key,
        member,
        lines
      )
    end
  elseif type(value) == "string" and value:find("\n", 1, true) then
    lines[#lines + 1] = text.one_line(name) .. ":"
    for _, line in ipairs(text.lines(value)) do
      lines[#lines + 1] = "  " .. line
    end
  elseif name ~= "" then
    lines[#lines + 1] = ("%s: "):format(text.one_line(name))
      .. (type(value) == "string" and text.whole(value) or json.show(value))
  end
end

---@param entry pivi.Entry
---@return nil
function M.show(entry)
  if entry.kind ~= "call" then
    return viewer.float(shape.title(entry) or entry.kind, text.lines(entries.current_text(entry)))
  end
  ---@cast entry pivi.Call
  local lines = {}
  local headings = {}
  ---@param heading string
  local function section(heading)
    lines[#lines + 1] = #lines > 0 and "" or nil
    lines[#lines + 1] = heading
    headings[#headings + 1] = #lines
  end
  section("Arguments")
  describe("", entries.current_args(entry), lines)
  lines[#lines + 1] = entry.lacks_args and "not stored" or nil
  local last_argument = #lines
  local name, _, outcome = tools.header(entry)
  if changed.lines(entry)[1] then
    section("Files")
    vim.list_extend(lines, changed.lines(entry))
  end
  section(entry.state == "failed" and "Error" or "Result")
  local body = entry.name == "read" and #lines or nil
  text.lines(entry.text == "" and outcome or text.plain(entry.text), lines)
  local diff = text.of(entry.details and entry.details.diff)
  if diff ~= "" then
    section("Diff")
    body = entry.name == "edit" and #lines or nil
    text.lines(diff, lines)
  end
  viewer.float(name .. shape.SEPARATOR .. outcome, lines, headings, function(buf)
    local whole =
      canvases.new({ buf = buf, row = 0, count = #lines, from = 1, to = math.min(#lines, PAINTED_LINES), memory = {} })
    for number = 2, last_argument do
      whole:highlight(number, 0, #(lines[number]:match("^%S.-:") or ""), "PiviSubject")
    end
    local part = body and entry.state == "done" and not entry.lacks_result and whole:part(body + 1, #lines)
    if part then
      tools.look(entry).paint(part, entry)
    end
  end)
end

return M
