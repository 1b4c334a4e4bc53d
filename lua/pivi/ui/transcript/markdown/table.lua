-- Draws a table. A row that fits keeps its own text, with virtual padding. Any other is covered by its wrapped cells.
local columns = require("pivi.ui.transcript.markdown.columns")
local cover = require("pivi.ui.transcript.cover")
local inline = require("pivi.ui.transcript.markdown.inline")
local wrap = require("pivi.ui.transcript.markdown.wrap")

local M = {}

local BORDER = "PiviLineNumber"

---@class pivi.Table
---@field alignments number[]
---@field margin integer the cells on its left
---@field room integer
---@field widths? integer[] none if there is too little room for columns
---@field wraps boolean
---@field header pivi.Cell[]

---@class pivi.TableRow
---@field number integer
---@field line string
---@field start integer
---@field cells pivi.Cell[]
---@field kind "header"|"rule"|"body"|"last"

---@class pivi.Gap the bytes between two cells' texts
---@field start integer
---@field stop? integer
---@field words string what must show there

---@param grid pivi.Table
---@param stroke string
---@return pivi.Chunks
local function rule(grid, stroke)
  local strokes = vim.tbl_map(function(width)
    return stroke:rep(width + 2)
  end, grid.widths or {})
  return { { grid.widths and "├" .. table.concat(strokes, "┼") .. "┤" or stroke:rep(grid.room), BORDER } }
end

---@param grid pivi.Table
---@param column integer
---@param width integer of what is in it
---@return integer left
---@return integer right
local function padding(grid, column, width)
  local free = grid.widths[column] - width
  local left = math.floor(free * grid.alignments[column])
  return left + 1, free - left + 1
end

---@param row pivi.TableRow
---@param cell? pivi.Cell
---@return pivi.Glyph[]
local function glyphs_of(row, cell)
  return cell and wrap.glyphs(cell.text, cell.spans, row.kind == "header" and "PiviHeading" or nil) or {}
end

---@param grid pivi.Table
---@param row pivi.TableRow
---@param least integer
---@return pivi.Chunks[] # the cells side by side
local function in_columns(grid, row, least)
  local wrapped = {}
  for column, width in ipairs(grid.widths) do
    wrapped[column] = wrap.rows(glyphs_of(row, row.cells[column]), width)
    least = math.max(least, #wrapped[column])
  end
  local rows = {}
  for position = 1, least do
    local chunks = { { "│", BORDER } }
    for column, pieces in ipairs(wrapped) do
      local piece = pieces[position] or { chunks = {}, width = 0 }
      local left, right = padding(grid, column, piece.width)
      chunks[#chunks + 1] = { (" "):rep(left) }
      vim.list_extend(chunks, piece.chunks)
      vim.list_extend(chunks, { { (" "):rep(right) }, { "│", BORDER } })
    end
    rows[position] = chunks
  end
  return rows
end

---@param grid pivi.Table
---@param row pivi.TableRow
---@return pivi.Chunks[] # the cells below one another, each after its column's name
local function stacked(grid, row)
  local rows = {}
  for column, cell in ipairs(row.cells) do
    local name = row.kind ~= "header" and grid.header[column]
    local glyphs = name and name.text ~= "" and wrap.glyphs(name.text .. ": ", name.spans, "PiviDim") or {}
    for _, piece in ipairs(wrap.rows(vim.list_extend(glyphs, glyphs_of(row, cell)), grid.room)) do
      rows[#rows + 1] = piece.chunks
    end
  end
  return rows
end

---@param canvas pivi.Canvas
---@param grid pivi.Table
---@param row pivi.TableRow
---@return boolean covered
local function paint_covered(canvas, grid, row)
  local own = cover.height(canvas, row.number)
  local parted = grid.wraps and row.kind == "body"
  local rows = row.kind == "rule" and { rule(grid, "─") }
    or grid.widths and in_columns(grid, row, math.max(own - (parted and 1 or 0), 1))
    or stacked(grid, row)
  rows[#rows + 1] = parted and rule(grid, "┄") or nil
  for position = #rows + 1, own do
    rows[position] = grid.widths and in_columns(grid, vim.tbl_extend("force", row, { cells = {} }), 1)[1] or {}
  end
  return cover.paint(canvas, row.number, grid.margin, row.start, rows)
end

---@param grid pivi.Table
---@param row pivi.TableRow
---@return pivi.Gap[]? # none if a cell is wider than its column
local function gaps_of(grid, row)
  local gaps = { { start = row.start, words = "│" } }
  for column, width in ipairs(grid.widths) do
    local cell, gap = row.cells[column], gaps[#gaps]
    if cell and cell.width > width then
      return nil
    end
    local left, right = padding(grid, column, cell and cell.width or 0)
    if cell and cell.text ~= "" then
      gap.words = gap.words .. (" "):rep(left)
      gap.stop = cell.from
      gaps[#gaps + 1] = { start = cell.from + #cell.text, words = (" "):rep(right) .. "│" }
    else
      gap.words = gap.words .. (" "):rep(left + right) .. "│"
    end
  end
  gaps[#gaps].stop = #row.line
  return gaps
end

---Gives each bar and space that is there a stand-in, and adds or hides the difference.
---@param canvas pivi.Canvas
---@param row pivi.TableRow
---@param gap pivi.Gap
local function paint_gap(canvas, row, gap)
  local characters = vim.fn.split(gap.words, [[\zs]])
  local added = math.max(#characters - (gap.stop - gap.start), 0)
  local spaces = #row.line:sub(gap.start + 1, gap.stop):match("^ *")
  canvas:insert(row.number, gap.start + spaces, vim.fn.strcharpart(gap.words, spaces, added), BORDER)
  for position = 1, #characters - added do
    local character, column = characters[position > spaces and position + added or position], gap.start + position
    if row.line:sub(column, column) ~= character then
      canvas:conceal(row.number, column - 1, column, character, BORDER)
    end
  end
  if gap.start + #characters < gap.stop then
    canvas:conceal(row.number, gap.start + #characters, gap.stop)
  end
end

---@param canvas pivi.Canvas
---@param grid pivi.Table
---@param row pivi.TableRow
---@return boolean fits
local function paint_in_place(canvas, grid, row)
  local whole = { start = row.start, stop = #row.line, words = rule(grid, "─")[1][1] }
  local gaps = row.kind == "rule" and { whole } or gaps_of(grid, row)
  if not gaps or row.line:find("%c", row.start + 1) then
    return false
  end
  -- What is concealed still counts where a line wraps.
  local cells = vim.fn.strdisplaywidth(canvas:lines(row.number, row.number)[1])
  for _, gap in ipairs(gaps) do
    cells = cells + math.max(vim.fn.strchars(gap.words) - (gap.stop - gap.start), 0)
  end
  if cells > grid.margin + grid.room then
    return false
  end
  for _, gap in ipairs(gaps) do
    paint_gap(canvas, row, gap)
  end
  return true
end

---@param canvas pivi.Canvas
---@param grid pivi.Table
---@param row pivi.TableRow
local function paint_row(canvas, grid, row)
  local in_place = not grid.wraps and paint_in_place(canvas, grid, row)
  local can_cover = canvas.win and vim.wo[canvas.win].wrap and grid.room > 1
  if not in_place and can_cover and paint_covered(canvas, grid, row) then
    return
  end
  for _, cell in ipairs(row.cells) do
    inline.paint(canvas, row.number, cell.spans, 0, #cell.text, cell.from)
  end
  if row.kind == "header" then
    canvas:highlight(row.number, row.start, #row.line, "PiviHeading", 90)
  end
end

---@param canvas pivi.Canvas
---@param blocks pivi.Blocks
---@param block pivi.Block
---@param from integer
---@param to integer
function M.paint(canvas, blocks, block, from, to)
  local count = #block.alignments
  local needed = columns.needed(blocks, block)
  local header, start = blocks:lines(block.first, block.first)[1], blocks:start(block.first)
  local margin = vim.fn.strdisplaywidth(header:sub(1, start))
  local room = (not canvas.win or vim.wo[canvas.win].wrap) and canvas.width - margin or inline.MAX_BYTES
  local widths = columns.share(needed, room)
  ---@type pivi.Table
  local grid = {
    alignments = block.alignments,
    margin = margin,
    room = room,
    widths = widths,
    wraps = not vim.deep_equal(widths, needed),
    header = not widths and #header <= inline.MAX_BYTES and columns.row(header, start, count) or {},
  }
  for position, line in ipairs(blocks:lines(from, to)) do
    local number = from + position - 1
    local kind = ({ "header", "rule" })[number - block.first + 1] or blocks:at(number + 1) == block and "body" or "last"
    local row = { number = number, line = line, start = blocks:start(number), kind = kind }
    if #line <= inline.MAX_BYTES then
      row.cells = kind ~= "rule" and columns.row(line, row.start, count) or {}
      paint_row(canvas, grid, row)
    end
  end
end

return M
