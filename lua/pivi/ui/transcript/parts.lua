-- Which lines of an entry fold. A preview is no copy: it is the lines that are left between a call's folds.
local config = require("pivi.base.config")
local shape = require("pivi.ui.transcript.shape")
local tools = require("pivi.ui.tools")

local M = {}

local SHORT_OUTPUT_LINES = 20
local SHORT_OUTPUT_BYTES = 2000
-- The rows of a preview, if no line wraps.
local MAX_ROWS = 12
-- Lines wrap up to this many cells each, and in all. Any other is a fold of its own, and so takes one row.
local LINE_CELLS = 300
local RUNNING_LINE_CELLS = 100
local ALL_CELLS = 600

---@class pivi.Fold
---@field first integer within the entry
---@field last integer
---@field cut? true one line of the preview that is too long to wrap

---@param entry pivi.Entry|pivi.Call
---@return boolean
function M.has_fold(entry)
  local kind = entry.kind
  return kind == "call"
    or kind == "thinking"
    or kind == "summary"
    or (kind == "attachment" and entry.text ~= "")
    or shape.rendered(entry) ~= nil
end

---@param line string
---@return number
local function cells_of(line)
  return #line > LINE_CELLS * 4 and math.huge or vim.api.nvim_strwidth((line:gsub("%c", "    ")))
end

---@param body string[]
---@param shown integer[] numbers of its lines, in order
---@param line_cells integer
---@return pivi.Fold[]
local function around(body, shown, line_cells)
  local folds = { { first = 1, last = shown[1] or #body + 1 } }
  local rows = 0
  local room = ALL_CELLS
  local last = folds[1].last - 1
  ---@param number integer
  local function show(number)
    local cells = cells_of(body[number])
    if cells <= math.min(line_cells, room) then
      room = room - cells
    else
      folds[#folds + 1] = { first = number + 1, last = number + 1, cut = true }
    end
    rows = rows + 1
    last = number
  end
  ---@param number integer
  local function hide_up_to(number)
    if number == last + 1 then
      -- A fold would take the same row.
      show(number)
    elseif number > last then
      folds[#folds + 1] = { first = last + 2, last = number + 1 }
      rows = rows + 1
    end
  end
  for _, number in ipairs(shown) do
    if rows + (number > last + 1 and 2 or 1) >= MAX_ROWS then
      break
    end
    hide_up_to(number - 1)
    show(number)
  end
  hide_up_to(#body)
  return folds
end

---@param entry pivi.Entry|pivi.Call
---@param height integer
---@param read_body fun(): string[] its lines but the first, as they are drawn
---@return pivi.Fold[] # from the top; the first starts on the entry's first line
---@return boolean? open whether they start open
function M.folds(entry, height, read_body)
  if shape.rendered(entry) then
    -- The fold hides nothing. It tells the renderer whether to expand.
    return { { first = 1, last = 1 } }
  elseif not M.has_fold(entry) then
    return {}
  end
  ---@cast entry pivi.Call
  local whole = { { first = 1, last = height } }
  local is_running = entry.state == "running"
  if entry.by_user and not is_running and height <= SHORT_OUTPUT_LINES and #entry.text <= SHORT_OUTPUT_BYTES then
    return whole, height > 1
  end
  local pick = entry.kind == "call" and tools.previewer(entry)
  if not pick or not (is_running or entry.by_user or config.previews()) then
    return whole
  elseif height == 1 then
    -- Open, the line wraps.
    return whole, tools.has_long_reason(entry)
  end
  local body = read_body()
  return around(body, pick(body, entry), is_running and RUNNING_LINE_CELLS or LINE_CELLS)
end

return M
