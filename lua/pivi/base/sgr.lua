-- Reads a line that was meant for a terminal. Its colours and attributes are kept, and every other control goes.
local text = require("pivi.base.text")

local M = {}

-- Where pi-tui wants the terminal's cursor.
local CURSOR = "\27_pi:c\7"
-- As wide as pi-tui takes it to be.
local TAB = "   "
local MAX_PARAMETER_BYTES = 128

---@alias pivi.Colour integer|string one of the 256, or `#rrggbb`

---@class pivi.Style
---@field fg? pivi.Colour
---@field bg? pivi.Colour
---@field bold? true
---@field dim? true
---@field italic? true
---@field underline? true
---@field reverse? true
---@field strikethrough? true

---@class pivi.Styled
---@field text string
---@field spans {start: integer, stop: integer, style: pivi.Style}[] in bytes from 0, and only those with a style

local TURNS_ON = { "bold", "dim", "italic", "underline", [7] = "reverse", [9] = "strikethrough", [21] = "underline" }
local TURNS_OFF = {
  [22] = { "bold", "dim" },
  [23] = { "italic" },
  [24] = { "underline" },
  [27] = { "reverse" },
  [29] = { "strikethrough" },
  [39] = { "fg" },
  [49] = { "bg" },
}
local TAKES_COLOUR = { [38] = "fg", [48] = "bg", [58] = false }

---@param line string
---@param at integer where a control begins
---@return integer # its last byte
local function end_of_control(line, at)
  if line:byte(at) ~= 27 then
    return line:byte(at) == 194 and at + 1 or at
  elseif line:find("^[%]_PX^]", at + 1) then
    local stop = line:find("[\7\27]", at + 2) or #line + 1
    return line:byte(stop) ~= 27 and stop or line:byte(stop + 1) == 92 and stop + 1 or stop - 1
  end
  local _, stop = line:find(line:byte(at + 1) == 91 and "^%[[0-?]*[ -/]*[@-~]?" or "^[ -/]*[0-~]?", at + 1)
  return math.max(stop or at, at)
end

---@param line string
---@param on_text fun(words: string)
---@param on_style fun(parameters: string)
local function walk(line, on_text, on_style)
  line = text.whole(line)
  local from = 1
  local at = line:find("[%z\1-\31\127\194]")
  while at do
    local stop = at
    if line:byte(at) ~= 194 or line:find("^[\128-\159]", at + 1) then
      stop = end_of_control(line, at)
      on_text(line:sub(from, at - 1) .. (line:byte(at) == 9 and TAB or ""))
      local parameters = stop - at <= MAX_PARAMETER_BYTES and line:match("^\27%[([%d;:]*)m", at)
      if parameters then
        on_style(parameters)
      end
      from = stop + 1
    end
    at = line:find("[%z\1-\31\127\194]", stop + 1)
  end
  on_text(line:sub(from))
end

---@param next_number fun(): integer?
---@return pivi.Colour?
local function read_colour(next_number)
  local kind = next_number()
  local first = next_number()
  if kind == 5 then
    return first and first <= 255 and first or nil
  end
  local green = next_number()
  local blue = next_number()
  local valid = kind == 2 and first and green and blue and math.max(first, green, blue) <= 255
  return valid and ("#%02x%02x%02x"):format(first, green, blue) or nil
end

---@param before pivi.Style
---@param parameters string
---@return pivi.Style
local function changed(before, parameters)
  local style = vim.tbl_extend("force", before, {})
  -- With colons, an underline names its kind, and a colour may have an empty field for its space.
  local fields = (";" .. parameters .. ";"):gsub(";4:0;", ";24;"):gsub(";4:%d;", ";4;"):gsub("::", ":")
  local next_field = fields:sub(2):gmatch("(%d*)[;:]")
  local function next_number()
    local field = next_field()
    return field and (tonumber(field) or 0)
  end
  for code in next_number do
    if code == 0 then
      style = {}
    elseif TURNS_ON[code] then
      style[TURNS_ON[code]] = true
    elseif TAKES_COLOUR[code] then
      style[TAKES_COLOUR[code]] = read_colour(next_number)
    elseif TAKES_COLOUR[code] == false then
      read_colour(next_number)
    elseif code % 10 < 8 and (code >= 30 and code < 48 or code >= 90 and code < 108) then
      style[math.floor(code / 10) % 2 == 1 and "fg" or "bg"] = code % 10 + (code >= 90 and 8 or 0)
    end
    for _, name in ipairs(TURNS_OFF[code] or {}) do
      style[name] = nil
    end
  end
  return style
end

---@param line string
---@return pivi.Styled
function M.parse(line)
  local pieces = {}
  local spans = {}
  local style = {}
  local length = 0
  walk(line, function(words)
    pieces[#pieces + 1] = words
    if words ~= "" and next(style) then
      spans[#spans + 1] = { start = length, stop = length + #words, style = style }
    end
    length = length + #words
  end, function(parameters)
    style = changed(style, parameters)
  end)
  return { text = table.concat(pieces), spans = spans }
end

---@param line string
---@return string # fit to be written to a terminal
function M.harmless(line)
  local pieces = {}
  walk(line, function(words)
    pieces[#pieces + 1] = words
  end, function(parameters)
    pieces[#pieces + 1] = "\27[" .. parameters .. "m"
  end)
  return table.concat(pieces)
end

---@param line string
---@return string? # the text left of the cursor, if the line has that
function M.before_cursor(line)
  local at = line:find(CURSOR, 1, true)
  return at and M.parse(line:sub(1, at - 1)).text
end

return M
