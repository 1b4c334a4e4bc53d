-- Markdown's blocks, line by line, so that any part of a long answer can be painted without parsing the rest.
local code = require("pivi.ui.code")
local fencing = require("pivi.base.fences")
local inline = require("pivi.ui.transcript.markdown_inline")
local tables = require("pivi.ui.transcript.markdown_table")

local M = {}

---@param canvas pivi.Canvas
---@param last integer
---@return table<integer, pivi.Fence|false> # for each line up to `last`, the fence that is open after it
local function scan(canvas, last)
  local memory = canvas.memory --[[@as {fences: table<integer, pivi.Fence|false>, scanned: integer}]]
  memory.fences = memory.fences or { [0] = false }
  memory.scanned = memory.scanned or 0
  for _, line in ipairs(memory.scanned < last and canvas:lines(memory.scanned + 1, last) or {}) do
    memory.scanned = memory.scanned + 1
    memory.fences[memory.scanned] = fencing.after(line, memory.scanned, memory.fences[memory.scanned - 1])
  end
  return memory.fences
end

---@param memory table
---@param line integer the first line that may have changed
function M.forget(memory, line)
  memory.scanned = memory.scanned and math.max(math.min(memory.scanned, line - 1), 0)
end

---@param canvas pivi.Canvas
---@param number integer
---@param line string
local function paint_prose(canvas, number, line)
  local heading = line:match("^#+ +")
  local indent, bullet = line:match("^(%s*)([-*+]) ")
  local start = 0
  if heading then
    canvas:conceal(number, 0, #heading)
    canvas:highlight(number, 0, #line, "PiviHeading", 90)
  elseif line:find("^%-%-%-+%s*$") or line:find("^%*%*%*+%s*$") or line:find("^___+%s*$") then
    canvas:mark(
      number,
      0,
      { virt_text = { { ("─"):rep(canvas.width), "PiviLineNumber" } }, virt_text_pos = "overlay" }
    )
    return
  elseif bullet then
    canvas:conceal(number, #indent, #indent + 1, indent == "" and "•" or "◦", "PiviBullet")
    start = #indent + 2
  elseif line:find("^>") then
    canvas:conceal(number, 0, 1, "│", "PiviDim")
    canvas:highlight(number, 1, #line, "PiviDim", 90)
  elseif line:find("^%s*%d+[.)] ") then
    canvas:highlight(number, 0, #line:match("^%s*%d+[.)]"), "PiviBullet")
  end
  inline.paint(canvas, number, line, start)
end

---@param canvas pivi.Canvas
function M.paint(canvas)
  local horizon = math.min(canvas.to + code.CONTEXT_LINES, canvas.count)
  local fences = scan(canvas, horizon)
  local done = 0
  for number, line in canvas:each_line() do
    local before = fences[number - 1]
    local after = fences[number]
    if before or after then
      canvas:fill(number, "PiviCodeBlock")
    end
    if before and after then
      if number > done then
        done = number
        while done < horizon and fences[done + 1] == after do
          done = done + 1
        end
        code.paint(assert(canvas:part(after.line + 1, done)), code.filetype_of_language(after.language))
      end
    elseif before or after then
      local indent, marker = line:match("^(%s*)([`~]+)")
      canvas:conceal(number, #indent, #indent + #marker)
      canvas:highlight(number, #indent + #marker, #line, "PiviDim")
    elseif number > done and tables.is_row(line) then
      done = tables.paint(canvas, number)
    elseif number > done then
      paint_prose(canvas, number, line)
    end
  end
end

return M
