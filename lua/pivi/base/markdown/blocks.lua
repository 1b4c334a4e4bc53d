-- CommonMark's blocks and GFM's tables, read a line at a time, so that a delta costs only its own lines.
-- To know whether a fence is open, all that is above must be read. Neovim's block parser stalls the editor
-- for that, and 300 nested quotes crash it.
local cells = require("pivi.base.markdown.cells")
local html = require("pivi.base.markdown.html")

local M = {}

-- That of a link, where it stands at a paragraph's start.
M.DEFINITION = "^%[[^][]+%]:%s*%S+%s*$"

local MAX_DEPTH = 40
local MAX_GAP_LINES = 20
local BATCH_LINES = 2000
local QUOTE = 0
local TAB, SPACE = 9, 32

---@class pivi.Block
---@field kind "paragraph"|"heading"|"underline"|"rule"|"fenced"|"indented"|"html"|"table"
---@field first integer its first line
---@field marker? string of a fence
---@field indent? integer of a fence
---@field language? string
---@field endings? string[] of HTML
---@field alignments? number[] of a table

---Outermost first: QUOTE, or the columns by which a list's item indents. Lines that are nested alike share one.
---@class pivi.Containers
---@field [integer] integer
---@field outer? pivi.Containers without the last
---@field inner table<integer, pivi.Containers> with one more
---@field blank pivi.BlockState of an empty line in them

---@class pivi.BlockState what holds after a line. It never changes, so lines share it.
---@field containers pivi.Containers
---@field block? pivi.Block that the line is in
---@field closed? boolean the line ends a fence or HTML
---@field empty? boolean the line starts an item, and puts nothing in it

---@param outer? pivi.Containers
---@param container? integer
---@return pivi.Containers
local function nest(outer, container)
  local containers = vim.list_extend(vim.list_slice(outer or {}), { container }) --[[@as pivi.Containers]]
  containers.outer = outer
  containers.inner = {}
  containers.blank = { containers = containers }
  return containers
end

-- The place in the line that is being read. `column` is in the middle of a tab if `in_tab`.
local line, at, column, in_tab = "", 1, 0, false

---@return integer indent the columns of white space ahead
---@return integer position of what follows them
local function look_ahead()
  local position, reached = at, column
  local byte = line:byte(position)
  while byte == SPACE or byte == TAB do
    reached = reached + (byte == TAB and 4 - reached % 4 or 1)
    position = position + 1
    byte = line:byte(position)
  end
  return reached - column, position
end

---@param columns integer
local function advance(columns)
  while columns > 0 and at <= #line do
    local width = line:byte(at) == TAB and 4 - column % 4 or 1
    in_tab = width > columns
    at = in_tab and at or at + 1
    column = column + math.min(width, columns)
    columns = columns - width
  end
end

---@param indent integer before the `>`
local function pass_quote(indent)
  advance(indent + 1)
  advance(math.min(look_ahead(), 1))
end

---@param state pivi.BlockState
---@return integer # how many of its containers go on in this line
local function pass_containers(state)
  local containers = state.containers
  for depth = 1, #containers do
    local indent, position = look_ahead()
    local width = containers[depth]
    if width == QUOTE then
      if indent > 3 or line:byte(position) ~= 62 then
        return depth - 1
      end
      pass_quote(indent)
    elseif position > #line and state.empty and depth == #containers or position <= #line and indent < width then
      return depth - 1
    else
      advance(math.min(indent, width))
    end
  end
  return #containers
end

---@param state pivi.BlockState whose containers all go on
---@return pivi.BlockState? # if the line is more of its code or HTML
local function continue_verbatim(state)
  local block = not state.closed and state.block
  if not block then
    return nil
  end
  local indent, position = look_ahead()
  local closes = false
  if block.kind == "fenced" then
    closes = indent < 4
      and line:byte(position) == block.marker:byte()
      and #(line:match(line:byte(position) == 96 and "^(`+)[ \t]*$" or "^(~+)[ \t]*$", position) or "")
        >= #block.marker
    advance(closes and indent or math.min(indent, block.indent))
  elseif block.kind == "indented" and (indent >= 4 or position > #line) then
    advance(math.min(indent, 4))
  elseif block.kind == "html" and (block.endings[1] or position <= #line) then
    closes = html.ends(line, position, block.endings)
  else
    return nil
  end
  return closes and { containers = state.containers, block = block, closed = true } or state
end

---@param position integer
---@return boolean
local function is_rule(position)
  local mark = line:match("^([-*_])[ \t]*%1[ \t]*%1", position)
  return mark ~= nil and not line:find("[^ \t%" .. mark .. "]", position)
end

---@param indent integer
---@param position integer
---@param in_paragraph boolean
---@return integer? # the container that starts here, now passed
local function open_container(indent, position, in_paragraph)
  if line:byte(position) == 62 then
    pass_quote(indent)
    return QUOTE
  end
  local marker = line:match("^[-+*]", position) or line:match("^%d+[.)]", position)
  local after = marker and line:byte(position + #marker) or SPACE
  if not marker or #marker > 10 or (after ~= SPACE and after ~= TAB) or is_rule(position) then
    return nil
  end
  local empty = not line:find("[^ \t]", position + #marker)
  if in_paragraph and (empty or (#marker > 1 and tonumber(marker:sub(1, -2)) ~= 1)) then
    return nil
  end
  advance(indent + #marker)
  local gap = look_ahead()
  gap = (empty or gap > 4) and 1 or gap
  advance(gap)
  return indent + #marker + gap
end

---@param indent integer
---@param position integer
---@param number integer
---@param after_paragraph boolean
---@return pivi.Block? # one that may interrupt a paragraph
---@return boolean? closed
local function open_block(indent, position, number, after_paragraph)
  local byte = line:byte(position)
  if byte == 96 or byte == 126 then
    local marker, after = line:match(byte == 96 and "^(```+)()" or "^(~~~+)()", position)
    if marker and (byte == 126 or not line:find("`", after, true)) then
      local language = line:match("[%w_+#-]+", after) or ""
      return { kind = "fenced", first = number, marker = marker, indent = indent, language = language }
    end
  elseif byte == 35 then
    local after = line:match("^#+()", position)
    if after - position <= 6 and not line:find("^[^ \t]", after) then
      return { kind = "heading", first = number }
    end
  elseif byte == 60 then
    local endings = html.endings(line, position, after_paragraph)
    return endings and { kind = "html", first = number, endings = endings },
      endings and html.ends(line, position, endings)
  elseif is_rule(position) then
    return { kind = "rule", first = number }
  end
end

---@class pivi.Blocks
---@field private read fun(first: integer, last: integer): string[]
---@field private count integer of the text's lines
---@field private scanned integer
---@field private states pivi.BlockState[]
---@field private starts integer[]
---@field private spares table<integer, integer>
local Blocks = {}
Blocks.__index = Blocks

---@private
---@param position integer
---@param number integer
---@return pivi.Block? # what this line makes of the paragraph above it
function Blocks:underlining(position, number)
  if not line:find("^[-=|:]", position) then
    return nil
  elseif line:find("^=+[ \t]*$", position) or line:find("^%-+[ \t]*$", position) then
    local defines = self:lines(number - 1, number - 1)[1]:find(M.DEFINITION, self.starts[number - 1] + 1)
    return not defines and { kind = "underline", first = number } or nil
  end
  local alignments = not line:find("^%-[ \t]", position) and cells.alignments(line, position - 1)
  if alignments and #cells.split(self:lines(number - 1, number - 1)[1], self.starts[number - 1]) == #alignments then
    return { kind = "table", first = number - 1, alignments = alignments }
  end
end

---@private
---@param state pivi.BlockState after the line above
---@param number integer
---@return pivi.BlockState
function Blocks:step(state, number)
  local containers = state.containers
  local depth = pass_containers(state)
  local inside = depth == #containers
  local verbatim = inside and continue_verbatim(state)
  if verbatim then
    return verbatim
  end
  local above = state.block and state.block.kind
  while #containers > depth do
    containers = containers.outer --[[@as pivi.Containers]]
  end
  local indent, position = look_ahead()
  local block, closed
  -- Most lines start with a letter, which starts nothing.
  while indent < 4 and position <= #line and not line:find("^%a", position) do
    local in_paragraph = inside and above == "paragraph"
    block = in_paragraph and self:underlining(position, number) or nil
    if not block then
      block, closed = open_block(indent, position, number, above == "paragraph")
    end
    local container = not block and open_container(indent, position, in_paragraph)
    if not container then
      break
    elseif #containers == MAX_DEPTH then
      block = { kind = "html", first = number, endings = {} }
      break
    end
    containers.inner[container] = containers.inner[container] or nest(containers, container)
    containers = containers.inner[container]
    above = nil
    indent, position = look_ahead()
  end
  if position > #line then
    local empty = #containers > depth and containers[#containers] ~= QUOTE
    return empty and { containers = containers, empty = true } or containers.blank
  elseif indent >= 4 and above ~= "paragraph" then
    advance(4)
    return { containers = containers, block = { kind = "indented", first = number } }
  end
  advance(indent)
  if not block and (above == "paragraph" or (above == "table" and inside)) then
    return state
  end
  block = block or { kind = "paragraph", first = number }
  return closed and { containers = containers, block = block, closed = true }
    or { containers = containers, block = block }
end

---@private
---@param number integer
---@return pivi.BlockState
function Blocks:state(number)
  while self.scanned < math.min(number, self.count) do
    for _, text in ipairs(self:lines(self.scanned + 1, math.min(self.scanned + BATCH_LINES, self.count))) do
      local next = self.scanned + 1
      line, at, column, in_tab = text, 1, 0, false
      self.states[next] = self:step(self.states[next - 1], next)
      self.starts[next] = at - 1
      self.spares[next] = in_tab and 4 - column % 4 or nil
      self.scanned = next
    end
    line = ""
  end
  return self.states[number <= self.count and number or 0]
end

---@param first integer
---@param last integer
---@return string[] # without the CR of CRLF
function Blocks:lines(first, last)
  local lines = self.read(first, last)
  for position, text in ipairs(lines) do
    lines[position] = text:byte(-1) == 13 and text:sub(1, -2) or text
  end
  return lines
end

---@param number integer
---@return pivi.Block? # none for an empty line
function Blocks:at(number)
  local block = self:state(number).block
  local below = block and (block.kind == "paragraph" or block.kind == "indented") and self:state(number + 1).block
  if below and below.first == number and below.kind == "table" then
    return below
  elseif block and block.kind == "indented" then
    -- Empty lines are code only with more code below them.
    for later = number, number + MAX_GAP_LINES do
      if self:state(later).block ~= block then
        break
      elseif self:lines(later, later)[1]:find("%S", self.starts[later] + 1) then
        return block
      end
    end
    return nil
  end
  return block
end

---@param number integer
---@return integer bytes before the line's own text, which are the marks of quotes and lists, and indentation
---@return integer spare the columns that are left of a tab there, of which the indentation took a part
function Blocks:start(number)
  self:state(number)
  return self.starts[number], self.spares[number] or 0
end

---@param block pivi.Block
---@param number integer one of its lines
---@param limit integer not to look past
---@return integer # its last line
function Blocks:last(block, number, limit)
  while number < limit and self:state(number + 1).block == block do
    number = number + 1
  end
  while self:at(number) ~= block do
    number = number - 1
  end
  return number
end

---@param number integer
---@return boolean # whether it opens or closes a code block
function Blocks:is_fence(number)
  local state = self:state(number)
  return state.block ~= nil and state.block.kind == "fenced" and (state.closed or state.block.first == number)
end

---@param number integer
---@return integer # how many lists it is in
function Blocks:depth(number)
  return #vim.tbl_filter(function(container)
    return container ~= QUOTE
  end, vim.list_slice(self:state(number).containers))
end

---@param number integer the first line that may have changed
---@return pivi.Block? # that of the last line which still holds
function Blocks:forget(number)
  self.scanned = math.max(math.min(self.scanned, number - 1), 0)
  return self.states[self.scanned].block
end

---Says where the text is now. What has been read of it still counts.
---@param count integer of its lines
---@param read fun(first: integer, last: integer): string[]
function Blocks:read_from(count, read)
  self.count = count
  self.read = read
end

---@param lines? string[] the text, if it is all there
---@return pivi.Blocks
function M.new(lines)
  local self = setmetatable({ scanned = 0, states = { [0] = nest().blank }, starts = {}, spares = {} }, Blocks)
  self:read_from(lines and #lines or 0, function(first, last)
    return vim.list_slice(lines or {}, first, last)
  end)
  return self
end

return M
