-- Shows text that has a terminal's colours, with a highlight group for each style.
local M = {}

-- Neovim has room for 20,000 groups in all. Past the first limit colours are rounded, and past the second left out.
local MAX_EXACT_GROUPS = 2000
local MAX_GROUPS = 4000
local ATTRIBUTES = { "bold", "italic", "underline", "reverse", "strikethrough" }
local CUBE = { [0] = 0, 95, 135, 175, 215, 255 }
local NAMES = vim.split(
  "Black DarkRed DarkGreen DarkYellow RoyalBlue DarkMagenta DarkCyan LightGray Gray Red Green Yellow DodgerBlue Magenta Cyan White",
  " "
)

local namespace = vim.api.nvim_create_namespace("pivi.styled")

---@type table<string, pivi.Style> by their groups' names
local styles = {}
local count = 0

---@param colour? pivi.Colour
---@return string?
local function exact(colour)
  if type(colour) ~= "number" then
    return colour --[[@as string?]]
  elseif colour < 16 then
    return vim.g["terminal_color_" .. colour] or NAMES[colour + 1]
  elseif colour >= 232 then
    return "#" .. ("%02x"):format(8 + (colour - 232) * 10):rep(3)
  end
  local place = colour - 16
  return ("#%02x%02x%02x"):format(CUBE[math.floor(place / 36)], CUBE[math.floor(place / 6) % 6], CUBE[place % 6])
end

---@param colour? pivi.Colour
---@return integer? # the nearest of the 256
local function rounded(colour)
  if type(colour) ~= "string" then
    return colour
  end
  local place = 0
  for channel in colour:gmatch("%x%x") do
    local value = tonumber(channel, 16)
    place = place * 6 + (value < 48 and 0 or math.max(math.floor((value - 35) / 40), 1))
  end
  return 16 + place
end

---@param name string
---@param style pivi.Style
local function define(name, style)
  local faint = style.dim and not style.fg and vim.api.nvim_get_hl(0, { name = "PiviDim", link = false }) or {}
  local group = { fg = exact(style.fg) or faint.fg, bg = exact(style.bg) }
  group.ctermfg = rounded(style.fg) or faint.ctermfg
  group.ctermbg = rounded(style.bg)
  for _, attribute in ipairs(ATTRIBUTES) do
    group[attribute] = style[attribute]
  end
  vim.api.nvim_set_hl(0, name, group)
end

---@param style pivi.Style
---@return string
local function name_of(style)
  local name = ("pivi_style_%s_%s_%s"):format(style.fg or "", style.bg or "", style.dim and "d" or ""):gsub("#", "x")
  for _, attribute in ipairs(ATTRIBUTES) do
    name = style[attribute] and name .. attribute:sub(1, 1) or name
  end
  return name
end

---@param style pivi.Style
---@return string
function M.group(style)
  local name = name_of(style)
  if not styles[name] and count >= MAX_EXACT_GROUPS then
    local coloured = count < MAX_GROUPS
    style = vim.tbl_extend("force", style, {})
    style.fg = coloured and rounded(style.fg) or nil
    style.bg = coloured and rounded(style.bg) or nil
    name = name_of(style)
  end
  if not styles[name] then
    styles[name] = style
    count = count + 1
    define(name, style)
  end
  return name
end

---A colour scheme clears the groups, and has its own 16 colours.
function M.define_anew()
  for name, style in pairs(styles) do
    define(name, style)
  end
end

---@param line pivi.Styled
---@param plain? string the group of text with no style
---@return [string, string?][] # for virtual text
function M.chunks(line, plain)
  local chunks = {}
  local shown = 0
  for _, span in ipairs(line.spans) do
    chunks[#chunks + 1] = span.start > shown and { line.text:sub(shown + 1, span.start), plain } or nil
    chunks[#chunks + 1] = { line.text:sub(span.start + 1, span.stop), M.group(span.style) }
    shown = span.stop
  end
  chunks[#chunks + 1] = shown < #line.text and { line.text:sub(shown + 1), plain } or nil
  return chunks
end

---@param lines pivi.Styled[]
---@return string[]
function M.texts(lines)
  return vim.tbl_map(function(line)
    return line.text
  end, lines)
end

---@param buf integer it holds the texts of the lines
---@param lines pivi.Styled[]
function M.paint(buf, lines)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for row, line in ipairs(lines) do
    for _, span in ipairs(line.spans) do
      local mark = { end_col = span.stop, hl_group = M.group(span.style) }
      vim.api.nvim_buf_set_extmark(buf, namespace, row - 1, span.start, mark)
    end
  end
end

return M
