-- Everything about one entry, in a floating window.
local entries = require("pivi.conversation.entries")
local shape = require("pivi.view.shape")
local text = require("pivi.text")
local tools = require("pivi.tools")
local viewer = require("pivi.ui.viewer")

local M = {}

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
      .. (type(value) == "string" and text.whole(value) or vim.json.encode(value))
  end
end

---@param entry pivi.Entry
---@return nil
function M.show(entry)
  if entry.kind ~= "call" then
    return viewer.float(shape.title(entry) or entry.kind, text.lines(entries.current_text(entry)))
  end
  ---@cast entry pivi.Call
  local lines, headings = {}, {}
  ---@param heading string
  local function section(heading)
    lines[#lines + 1] = #lines > 0 and "" or nil
    lines[#lines + 1] = heading
    headings[#headings + 1] = #lines
  end
  section("Arguments")
  describe("", entries.current_args(entry), lines)
  local _, _, outcome = tools.header(entry)
  section(entry.state == "failed" and "Error" or "Result")
  text.lines(entry.text == "" and outcome or text.plain(entry.text), lines)
  local diff = text.of(entry.details and entry.details.diff)
  if diff ~= "" then
    section("Diff")
    text.lines(diff, lines)
  end
  viewer.float(entry.name .. shape.SEPARATOR .. outcome, lines, headings)
end

return M
