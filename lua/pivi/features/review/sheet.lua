-- All that one call changed, as one text to review: the old lines around each hunk, under the name of their file.
local diffs = require("pivi.workspace.checkpoints.diffs")
local hunks = require("pivi.workspace.hunks")
local parts = require("pivi.workspace.checkpoints.parts")
local text = require("pivi.base.text")

local M = {}

---@class pivi.SheetFile
---@field diff pivi.FileDiff
---@field rest? pivi.ReviewHunk stands for all but its hunks of text, or for the whole file
---@field hunks table<pivi.DiffHunk, pivi.ReviewHunk>

---@class pivi.Sheet
---@field lines string[]
---@field headings integer[]
---@field hunks pivi.ReviewHunk[]
---@field files pivi.SheetFile[]

---@param sheet pivi.Sheet
---@param words string
local function add_heading(sheet, words)
  sheet.lines[#sheet.lines + 1] = sheet.lines[1] and "" or nil
  table.insert(sheet.lines, words)
  table.insert(sheet.headings, #sheet.lines)
end

---@param sheet pivi.Sheet
---@param lines string[]
---@param first integer
---@param last integer
local function add_lines(sheet, lines, first, last)
  for number = first, last do
    table.insert(sheet.lines, text.whole(lines[number]))
  end
end

---@param sheet pivi.Sheet
---@param old string[]
---@param new string[]
---@param place string
---@param is_code boolean
---@return pivi.ReviewHunk
local function add_hunk(sheet, old, new, place, is_code)
  local start = #sheet.lines
  add_lines(sheet, old, 1, #old)
  local hunk = hunks.new(start, vim.list_slice(sheet.lines, start + 1), new)
  hunk.place = place
  hunk.is_fixed = not is_code
  table.insert(sheet.hunks, hunk)
  return hunk
end

---@param sheet pivi.Sheet
---@param diff pivi.FileDiff
---@param name string
---@param facts [string, string][]
---@return pivi.ReviewHunk?
local function add_rest(sheet, diff, name, facts)
  if not (diff.from and diff.to) then
    local lines = diff.to and diff.after or diff.before
    local shown = lines[1] and lines or { parts.describe(diff.from or diff.to, diff.old or diff.new) }
    local place = ("%s, which it %s"):format(name, diff.to and "created" or "removed")
    add_heading(sheet, name .. (diff.to and "  new" or "  removed"))
    return add_hunk(sheet, diff.from and shown or {}, diff.to and shown or {}, place, diff.after[1] ~= nil)
  elseif facts[1] or not (diff.hunks[1] and parts.is_divisible(diff)) then
    local sides = { {}, {} }
    for _, fact in ipairs(facts[1] and facts or { { "its bytes", "other bytes for the same text" } }) do
      table.insert(sides[1], fact[1])
      table.insert(sides[2], fact[2])
    end
    add_heading(sheet, name .. (diff.origin and "  renamed" or ""))
    return add_hunk(sheet, sides[1], sides[2], name, false)
  end
end

---@param sheet pivi.Sheet
---@param file pivi.SheetFile
---@param name string
local function add_text(sheet, file, name)
  local diff = file.diff
  local shown = -1
  for position, span in ipairs(diff.hunks) do
    if span.start - diffs.CONTEXT_LINES > shown or shown < 0 then
      shown = math.max(span.start - diffs.CONTEXT_LINES, 0)
      add_heading(sheet, ("%s:%d"):format(name, shown + 1))
    end
    add_lines(sheet, diff.before, shown + 1, span.start)
    local old = vim.list_slice(diff.before, span.start + 1, span.stop)
    file.hunks[span] = add_hunk(sheet, old, span.lines, ("%s:%d"):format(name, span.start + 1), true)
    shown = math.min(span.stop + diffs.CONTEXT_LINES, (diff.hunks[position + 1] or { start = #diff.before }).start)
    add_lines(sheet, diff.before, span.stop + 1, shown)
  end
end

---@param list pivi.FileDiff[]
---@param name_of fun(path: string): string
---@param pause fun()
---@return pivi.Sheet
function M.of(list, name_of, pause)
  local sheet = { lines = {}, headings = {}, hunks = {}, files = {} }
  for position, diff in ipairs(list) do
    local name = name_of(diff.path)
    local first = #sheet.hunks + 1
    local file = { diff = diff, hunks = {}, rest = add_rest(sheet, diff, name, parts.facts(diff, name_of)) }
    if parts.is_divisible(diff) then
      add_text(sheet, file, name)
    end
    for index = first, #sheet.hunks do
      sheet.hunks[index].path = not sheet.hunks[index].is_fixed and diff.path or nil
    end
    sheet.files[position] = file
    pause()
  end
  return sheet
end

---@param hunk? pivi.ReviewHunk
---@return boolean
local function stays(hunk)
  return not hunk or hunks.is_taken(hunk) and not hunks.is_modified(hunk)
end

---@param file pivi.SheetFile whose hunks are decided
---@return pivi.FileSteps[]? # the way from what the call left to what the user wants; nil if the file cannot hold that
function M.way_for(file)
  local diff = file.diff
  local with_rest = not file.rest or hunks.is_taken(file.rest)
  if stays(file.rest) and vim.iter(vim.tbl_values(file.hunks)):all(stays) then
    return {}
  elseif not vim.iter(vim.tbl_values(file.hunks)):any(hunks.is_taken) and not (file.rest and with_rest) then
    return parts.way_to(diff, diff.from, true)
  end
  local state = parts.compose(diff, function(span)
    local hunk = file.hunks[span] or file.rest
    return hunks.is_taken(hunk) and hunk.lines or nil
  end, with_rest)
  return state and parts.way_to(diff, state, not with_rest)
end

return M
