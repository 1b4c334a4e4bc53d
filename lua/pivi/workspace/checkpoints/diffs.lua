-- What changes amount to in each file, as a diff. What the user changed between them is left out of it.
local merge = require("pivi.workspace.checkpoints.merge")
local text = require("pivi.base.text")

local M = {}

local CONTEXT_LINES = 3
local GAP = "⋯"

---@class pivi.FileDiff
---@field path string
---@field lost? boolean
---@field before string[]
---@field after string
---@field created boolean
---@field added integer
---@field removed integer
---@field lines string[] a sign, a line number and the text, as in Pi's own diffs
---@field places integer[] for each of them, its line in `after`

---@param file pivi.FileSteps
---@return pivi.Step[] # one, unless the user changed lines of Pi's between two
local function net_steps(file)
  local net = {}
  for step in vim.iter(file.steps):rev() do
    local from = net[1] and net[1].from and step.from and merge.apply(step.to, step.from, net[1].from)
    if from then
      net[1].from = from
    else
      table.insert(net, 1, { from = step.from, to = step.to })
    end
  end
  return net
end

---@param path string
---@param step pivi.Step
---@param pause fun()
---@return pivi.FileDiff
local function diff_of(path, step, pause)
  local before = merge.lines(step.from or "")
  local after = merge.lines(step.to)
  local diff = {
    path = path,
    before = before,
    after = step.to,
    created = not step.from,
    added = 0,
    removed = 0,
    lines = {},
    places = {},
  }
  local margin = ("%%s%%%dd "):format(#tostring(math.max(#before, #after)))
  local shown = 0
  ---@param line string
  ---@param place integer
  local function add(line, place)
    table.insert(diff.lines, text.whole((line:gsub("\r$", ""))))
    table.insert(diff.places, place)
    pause()
  end
  ---@param sign string
  ---@param last integer
  local function add_up_to(sign, last)
    for number = shown + 1, math.min(last, #after) do
      add(margin:format(sign, number) .. after[number], number)
      shown = number
    end
  end
  local spans = merge.spans(step.from or "", step.to)
  for position, span in ipairs(spans) do
    if span.line - CONTEXT_LINES - 1 > shown then
      shown = span.line - CONTEXT_LINES - 1
      if position > 1 then
        add(GAP, shown)
      end
    end
    add_up_to(" ", span.line - 1)
    for number = span.start + 1, span.stop do
      add(margin:format("-", number) .. before[number], span.line)
    end
    add_up_to("+", span.line + #span.lines - 1)
    add_up_to(" ", math.min(shown + CONTEXT_LINES, (spans[position + 1] or { line = math.huge }).line - 1))
    diff.added = diff.added + #span.lines
    diff.removed = diff.removed + span.stop - span.start
  end
  return diff
end

---@param files pivi.FileSteps[]
---@param pause fun()
---@return pivi.FileDiff[] # by path
function M.of_files(files, pause)
  local diffs = {}
  for _, file in ipairs(files) do
    for _, step in ipairs(net_steps(file)) do
      diffs[#diffs + 1] = step.from ~= step.to and diff_of(file.path, step, pause) or nil
    end
    if file.lost then
      diffs[#diffs + 1] = vim.tbl_extend("force", diff_of(file.path, { from = "", to = "" }, pause), { lost = true })
    end
  end
  return diffs
end

return M
