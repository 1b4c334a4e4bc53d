-- Lines up a Markdown table's columns with virtual padding, where the window is wide enough.
local inline = require("pivi.ui.transcript.markdown_inline")

local M = {}

local REACH_LINES = 40

---@class pivi.Cell
---@field stop integer the column of the bar that ends it
---@field width integer on screen

---@param line string
---@return boolean
function M.is_row(line)
  return #line < 1000 and line:find("^|.*|%s*$") ~= nil and not line:find("[%z\t]")
end

---@param line string
---@return boolean
local function is_rule(line)
  return line:find("^[|:%s-]+$") ~= nil and line:find("-", 1, true) ~= nil
end

---@param line string
---@return pivi.Cell[] cells
---@return integer hidden how many cells concealing saves; wrapping still counts them
local function cells_of(line)
  local cells = {}
  local start = 1
  local spans = inline.spans(line, 0)
  local hidden = 0
  for bar in line:gmatch("()|") do
    local stop = bar --[[@as integer]]
    if stop > 1 and line:byte(stop - 1) ~= 92 then
      local width = vim.api.nvim_strwidth(line:sub(start + 1, stop - 1))
      for _, span in ipairs(spans) do
        if not span.group and span.start >= start and span.stop < stop then
          width = width - (span.stop - span.start)
          hidden = hidden + span.stop - span.start
        end
      end
      cells[#cells + 1] = { stop = stop - 1, width = width }
      start = stop
    end
  end
  return cells, hidden
end

---@param canvas pivi.Canvas
---@param number integer a row of the table
---@return integer first
---@return string[] rows
local function rows_around(canvas, number)
  local from = math.max(number - REACH_LINES, 1)
  local lines = canvas:lines(from, math.min(number + REACH_LINES, canvas.count))
  local first = number - from + 1
  local last = number - from + 1
  while first > 1 and M.is_row(lines[first - 1]) do
    first = first - 1
  end
  while last < #lines and M.is_row(lines[last + 1]) do
    last = last + 1
  end
  return from + first - 1, vim.list_slice(lines, first, last)
end

---@param canvas pivi.Canvas
---@param number integer
---@param line string
---@param cells pivi.Cell[]
---@param widths integer[]
local function paint_row(canvas, number, line, cells, widths)
  local rule = is_rule(line)
  canvas:conceal(number, 0, 1, rule and "├" or "│", "PiviLineNumber")
  for column, cell in ipairs(cells) do
    local padding = (rule and "─" or " "):rep((widths[column] or cell.width) - cell.width)
    canvas:insert(number, cell.stop, padding, "PiviLineNumber")
    local bar = not rule and "│" or column == #cells and "┤" or "┼"
    canvas:conceal(number, cell.stop, cell.stop + 1, bar, "PiviLineNumber")
    if rule then
      local stroke = { { ("─"):rep(cell.width), "PiviLineNumber" } }
      canvas:mark(number, cell.stop - cell.width, { virt_text = stroke, virt_text_pos = "overlay" })
    end
  end
  inline.paint(canvas, number, line, 0)
end

---@param canvas pivi.Canvas
---@param number integer a row of the table
---@return integer # the last line that was painted
function M.paint(canvas, number)
  local first, rows = rows_around(canvas, number)
  local cells = {}
  local widths = {}
  local total = 1
  local most_hidden = 0
  for position, line in ipairs(rows) do
    local hidden
    cells[position], hidden = cells_of(line)
    most_hidden = math.max(most_hidden, hidden)
    for column, cell in ipairs(cells[position]) do
      widths[column] = math.max(widths[column] or 0, cell.width)
    end
  end
  for _, width in ipairs(widths) do
    total = total + width + 1
  end
  for position = number - first + 1, #rows do
    paint_row(
      canvas,
      first + position - 1,
      rows[position],
      cells[position],
      total + most_hidden <= canvas.width and widths or {}
    )
    if rows[position + 1] and is_rule(rows[position + 1]) then
      canvas:highlight(first + position - 1, 0, #rows[position], "PiviHeading", 90)
    end
  end
  return first + #rows - 1
end

return M
