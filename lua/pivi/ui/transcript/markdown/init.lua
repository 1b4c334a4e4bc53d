-- Paints Markdown. Only markup is hidden, and where that is in doubt, nothing is.
local code = require("pivi.ui.code")
local inline = require("pivi.ui.transcript.markdown.inline")
local reader = require("pivi.base.markdown.blocks")

local M = {}

-- A longer paragraph shows as it is written, as does one of more than `inline.MAX_BYTES`.
local PARAGRAPH_LINES = 300

---@param memory table
---@param line integer the first line that may have changed
---@return integer # the first whose look may change with it
function M.forget(memory, line)
  local blocks = memory.blocks --[[@as pivi.Blocks?]]
  if not blocks then
    return line
  end
  local above = blocks:forget(line)
  return above and above.kind ~= "fenced" and above.kind ~= "html" and math.max(above.first, line - PARAGRAPH_LINES)
    or line
end

---@param canvas pivi.Canvas
---@param blocks pivi.Blocks
---@param number integer
---@param line string
local function paint_margin(canvas, blocks, number, line)
  local margin = line:sub(1, (blocks:start(number)))
  for after, mark in margin:gmatch("()(%d*[^%s%d])") do
    local start = after --[[@as integer]] - 1
    if mark == ">" then
      canvas:conceal(number, start, start + 1, "│", "PiviDim")
    elseif #mark == 1 then
      canvas:conceal(number, start, start + 1, blocks:depth(number) > 1 and "◦" or "•", "PiviBullet")
    else
      canvas:highlight(number, start, start + #mark, "PiviBullet")
    end
  end
  local quote = margin:find(">", 1, true)
  if quote then
    canvas:highlight(number, quote, #line, "PiviDim", 80)
  end
  if line:byte(-1) == 13 then
    canvas:conceal(number, #line - 1, #line)
  end
end

---Each paints the lines `from` to `to` of a block.
---@type table<string, fun(canvas: pivi.Canvas, blocks: pivi.Blocks, block: pivi.Block, from: integer, to: integer)>
local painters = {
  table = function(...)
    return require("pivi.ui.transcript.markdown.table").paint(...)
  end,
}

function painters.paragraph(canvas, blocks, block, from, to)
  local last = blocks:last(block, to, block.first + PARAGRAPH_LINES)
  if last >= block.first + PARAGRAPH_LINES then
    return
  end
  local texts = blocks:lines(block.first, last)
  local defining = true
  for position, line in ipairs(texts) do
    texts[position] = line:sub(blocks:start(block.first + position - 1) + 1)
    -- The definition of a link is no prose.
    defining = defining and texts[position]:find(reader.DEFINITION) ~= nil
    texts[position] = defining and "" or texts[position]
  end
  local spans = inline.spans(table.concat(texts, "\n"))
  local below = blocks:at(last + 1)
  local offset = 0
  for number = block.first, to do
    local length, start = #texts[number - block.first + 1], blocks:start(number)
    if number >= from then
      inline.paint(canvas, number, spans, offset, length, start)
    end
    if below and below.kind == "underline" then
      canvas:highlight(number, start, start + length, "PiviHeading", 90)
    end
    offset = offset + length + 1
  end
end

function painters.heading(canvas, blocks, _, number)
  local line, start = blocks:lines(number, number)[1], blocks:start(number)
  local from = line:match("^#+[ \t]*()", start + 1) - 1
  local closing = line:reverse():match("^[ \t]*#+[ \t]+") or ""
  local to = math.max(#line - #closing, from)
  canvas:conceal(number, start, from)
  canvas:highlight(number, start, #line, "PiviHeading", 90)
  inline.paint(canvas, number, inline.spans(line:sub(from + 1, to)), 0, to - from, from)
  if to < #line then
    canvas:conceal(number, to, #line)
  end
end

function painters.rule(canvas, blocks, block, number)
  local line, start = blocks:lines(number, number)[1], blocks:start(number)
  local stroke = ("─"):rep(block.kind == "rule" and canvas.width or math.min(#line - start, canvas.width))
  canvas:mark(number, start, { virt_text = { { stroke, "PiviLineNumber" } }, virt_text_pos = "overlay" })
end

painters.underline = painters.rule

function painters.indented(canvas, _, _, from, to)
  for number = from, to do
    canvas:fill(number, "PiviCodeBlock")
  end
end

function painters.fenced(canvas, blocks, block, from, to)
  local last = blocks:last(block, to, to + code.CONTEXT_LINES)
  for number = from, to do
    canvas:fill(number, "PiviCodeBlock")
    if blocks:is_fence(number) then
      local line, start = blocks:lines(number, number)[1], blocks:start(number)
      local after = line:match("^%" .. block.marker:sub(1, 1) .. "+()", start + 1) - 1
      canvas:conceal(number, start, after)
      canvas:highlight(number, after, #line, "PiviDim")
    end
  end
  local body = canvas:part(block.first + 1, blocks:is_fence(last) and last - 1 or last)
  if body then
    code.paint(body, code.filetype_of_language(block.language), function(_, number)
      return (blocks:start(block.first + number))
    end)
  end
end

---@param canvas pivi.Canvas
function M.paint(canvas)
  local blocks = canvas.memory.blocks or reader.new()
  canvas.memory.blocks = blocks
  blocks:read_from(canvas.count, function(first, last)
    return canvas:lines(first, last)
  end)
  local done = 0
  for number, line in canvas:each_line() do
    paint_margin(canvas, blocks, number, line)
    local block = number > done and blocks:at(number)
    if block and painters[block.kind] then
      done = blocks:last(block, number, canvas.to)
      painters[block.kind](canvas, blocks, block, number, done)
    end
  end
end

return M
