-- What changes amount to in each file, as a diff. What the user changed between them is left out of it.
local advance = require("pivi.workspace.checkpoints.advance")
local merge = require("pivi.workspace.checkpoints.merge")
local states = require("pivi.workspace.file_state")
local text = require("pivi.base.text")

local M = {}

M.CONTEXT_LINES = 3
local GAP = "⋯"

---@class pivi.DiffHunk: pivi.LineChange
---@field first integer the first of the diff's lines that shows it
---@field last integer

---@class pivi.FileDiff: pivi.Step
---@field path string
---@field origin? string the path that it had before
---@field lost? boolean
---@field old? pivi.Content none unless it was text
---@field new? pivi.Content the same
---@field before string[]
---@field after string[]
---@field added integer
---@field removed integer
---@field hunks pivi.DiffHunk[]
---@field lines string[] a sign, a line number and the text, as in Pi's own diffs
---@field places integer[] for each of them, its line in `after`

---@param file pivi.FileSteps
---@return pivi.Step[] # one, unless the user changed lines of Pi's between two
local function net_steps(file)
  local net = {}
  for step in vim.iter(file.steps):rev() do
    local from
    local is_apart = not net[1] or not net[1].from ~= not step.to
    if not is_apart then
      local problem
      from, problem = advance.step({ from = step.to, to = step.from }, net[1].from)
      is_apart = problem ~= nil
    end
    if is_apart then
      table.insert(net, 1, { from = step.from, to = step.to })
    else
      net[1].from = from
    end
  end
  return vim.tbl_filter(function(step)
    return not states.same(step.from, step.to)
  end, net)
end

---@param diff pivi.FileDiff
---@param pause fun()
local function add_lines(diff, pause)
  local margin = ("%%s%%%dd "):format(#tostring(math.max(#diff.before, #diff.after)))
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
    for number = shown + 1, math.min(last, #diff.after) do
      add(margin:format(sign, number) .. diff.after[number], number)
      shown = number
    end
  end
  for position, hunk in ipairs(diff.hunks) do
    if hunk.line - M.CONTEXT_LINES - 1 > shown then
      shown = hunk.line - M.CONTEXT_LINES - 1
      if position > 1 then
        add(GAP, shown)
      end
    end
    add_up_to(" ", hunk.line - 1)
    hunk.first = #diff.lines + 1
    for number = hunk.start + 1, hunk.stop do
      add(margin:format("-", number) .. diff.before[number], hunk.line)
    end
    add_up_to("+", hunk.line + #hunk.lines - 1)
    hunk.last = #diff.lines
    add_up_to(" ", math.min(shown + M.CONTEXT_LINES, (diff.hunks[position + 1] or { line = math.huge }).line - 1))
    diff.added = diff.added + #hunk.lines
    diff.removed = diff.removed + hunk.stop - hunk.start
  end
end

---@param diff table with a path and a step's fields
---@param pause fun()
---@return pivi.FileDiff
local function completed(diff, pause)
  diff.old = states.content(diff.from)
  diff.new = states.content(diff.to)
  local old = diff.old and diff.old.text or ""
  local new = diff.new and diff.new.text or ""
  diff.before = merge.lines(old)
  diff.after = merge.lines(new)
  diff.hunks = merge.spans(old, new)
  diff.added = 0
  diff.removed = 0
  diff.lines = {}
  diff.places = {}
  add_lines(diff, pause)
  return diff
end

---@param files pivi.FileSteps[]
---@param origins table<string, string> the first path of each file that was renamed, by its last
---@param pause fun()
---@return pivi.FileDiff[] diffs by path
---@return pivi.FileSteps[] folders
function M.of_files(files, origins, pause)
  local nets = {}
  local diffs = {}
  local folders = {}
  for _, file in ipairs(files) do
    nets[file.path] = net_steps(file)
    pause()
  end
  for path, origin in vim.spairs(origins) do
    local made = nets[path][1]
    local gone = nets[origin][#nets[origin]]
    if made and gone and not made.from and not gone.to and path ~= origin then
      nets[path][1] = { from = gone.from, to = made.to, origin = origin }
      table.remove(nets[origin])
    end
  end
  for _, file in ipairs(files) do
    for _, step in ipairs(nets[file.path]) do
      if states.is_of_folder(step) then
        folders[#folders + 1] = { path = file.path, steps = { step } }
      else
        diffs[#diffs + 1] = completed(vim.tbl_extend("error", step, { path = file.path }), pause)
      end
    end
    diffs[#diffs + 1] = file.lost and completed({ path = file.path, lost = true }, pause) or nil
  end
  return diffs, folders
end

return M
