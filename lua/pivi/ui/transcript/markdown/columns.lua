-- What a table's cells hold, and how wide its columns are.
local cells = require("pivi.base.markdown.cells")
local inline = require("pivi.ui.transcript.markdown.inline")
local wrap = require("pivi.ui.transcript.markdown.wrap")

local M = {}

-- The first rows decide the widths, so that a table costs the same however long it is. A later one wraps to them.
local MEASURED_ROWS = 200
local MEASURED_BYTES = 30000
-- A column that cannot have this many cells is no use.
local LEAST_WIDTH = 6

---@class pivi.Cell: pivi.CellPlace
---@field from integer where its text starts
---@field text string
---@field spans pivi.Span[]
---@field width integer on screen

---@param line string
---@param place pivi.CellPlace
---@return pivi.Cell
local function cell_at(line, place)
  local cell = place --[[@as pivi.Cell]]
  local padded = line:sub(place.start + 1, place.stop)
  local lead = #padded:match("^[ \t]*")
  cell.from = place.start + lead
  cell.text = padded:match("^.*[^ \t]", lead + 1) or ""
  cell.spans = inline.spans(cell.text)
  local hidden = {}
  for _, span in ipairs(cell.spans) do
    hidden[span.start] = hidden[span.start] or span.shown
  end
  -- The backslash before a bar is the table's, even in code.
  for after in cell.text:gmatch("\\()|") do
    cell.spans[#cell.spans + 1] = not hidden[after - 2] and { start = after - 2, stop = after - 1, shown = "" } or nil
  end
  cell.width = vim.api.nvim_strwidth(wrap.shown(cell.text, cell.spans))
  return cell
end

---@param line string
---@param start integer bytes before the row
---@param count integer the table's columns
---@return pivi.Cell[] # maybe fewer
function M.row(line, start, count)
  return vim.tbl_map(function(place)
    return cell_at(line, place)
  end, cells.split(line, start, count))
end

---While a table streams, only its new rows are read.
---@type table<pivi.Block, table<string, integer[]>>
local known_widths = setmetatable({}, { __mode = "k" })

---@param blocks pivi.Blocks
---@param block pivi.Block
---@return integer[] # the width that each column needs so that nothing in it wraps
function M.needed(blocks, block)
  local before, known = known_widths[block] or {}, {}
  known_widths[block] = known
  local needed = vim.tbl_map(function()
    return 1
  end, block.alignments)
  local bytes = 0
  local last = blocks:last(block, block.first + 1, block.first + MEASURED_ROWS)
  for position, line in ipairs(blocks:lines(block.first, last)) do
    bytes = bytes + #line
    if position ~= 2 and bytes <= MEASURED_BYTES then
      known[line] = before[line]
        or vim.tbl_map(function(cell)
          return cell.width
        end, M.row(line, blocks:start(block.first + position - 1), #needed))
      for column, width in ipairs(known[line]) do
        needed[column] = math.max(needed[column], width)
      end
    end
  end
  return needed
end

---Narrow columns get what they need, and the others share the rest.
---@param needed integer[]
---@param room integer for the whole table
---@return integer[]? # none if there is too little room for columns
function M.share(needed, room)
  room = room - 3 * #needed - 1
  local order = vim.fn.range(1, #needed)
  table.sort(order, function(left, right)
    return needed[left] < needed[right] or (needed[left] == needed[right] and left < right)
  end)
  local widths = {}
  for position, column in ipairs(order) do
    widths[column] = math.min(needed[column], math.floor(room / (#order - position + 1)))
    room = room - widths[column]
    if widths[column] < math.min(needed[column], LEAST_WIDTH) then
      return nil
    end
  end
  return widths
end

return M
