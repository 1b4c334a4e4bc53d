-- A proposed text as hunks: where each stands after the user's typing, and the text that the accepted ones make.
local patch = require("pivi.workspace.patch")
local text = require("pivi.base.text")

local M = {}

-- Hunks with only this many lines between them, and no word in those, are one change to a reader.
local MAX_BRIDGED_LINES = 2

---@class pivi.ReviewHunk
---@field start integer the count of lines above it in the old text
---@field old string[]
---@field proposed string[]
---@field lines string[] what it would put in: the proposed lines, or the user's version of them
---@field verdict? "accepted"|"rejected"
---@field reason? string
---@field row integer the count of lines above it now
---@field present string[] the lines that stand in its place now
---@field agreed string[] the lines that it may replace: the old ones, or those that the user has merged it with
---@field clash? boolean the user has changed its lines
---@field place? string its file and line, in a review of several files
---@field path? string the file whose code it has, in such a review
---@field is_fixed? boolean its lines only describe a change, so the user cannot rewrite them

---@param content string
---@return string[] # as a buffer has them
function M.lines(content)
  return text.lines(content:byte(-1) == 10 and content:sub(1, -2) or content)
end

---@param start integer
---@param old string[]
---@param lines string[]
---@return pivi.ReviewHunk
function M.new(start, old, lines)
  return { start = start, row = start, old = old, present = old, agreed = old, proposed = lines, lines = lines }
end

---@param old string
---@param new string
---@return pivi.ReviewHunk[] # at least one, which has no lines if only the last newline differs
function M.split(old, new)
  local before = M.lines(old)
  local after = M.lines(new)
  local joined = {}
  if old == "" or new == "" then
    return { M.new(0, before, new == "" and {} or after) }
  end
  for _, change in ipairs(patch.spans(old, new)) do
    local last = joined[#joined]
    local near = last and change[1] - last[2] <= MAX_BRIDGED_LINES
    if near and not table.concat(before, "", last[2] + 1, change[1]):find("[%w\128-\255]") then
      last[2] = change[2]
      last[4] = change[4]
    else
      joined[#joined + 1] = change
    end
  end
  return vim.tbl_map(function(change)
    local start, stop, new_start, new_stop = unpack(change)
    return M.new(start, vim.list_slice(before, start + 1, stop), vim.list_slice(after, new_start + 1, new_stop))
  end, joined[1] and joined or { { #before, #before, #after, #after } })
end

---@param hunk pivi.ReviewHunk
---@return boolean
function M.is_taken(hunk)
  return hunk.verdict == "accepted" and not hunk.clash
end

---@param hunk pivi.ReviewHunk
---@return boolean
function M.waits(hunk)
  return hunk.verdict ~= "rejected" and not M.is_taken(hunk)
end

---@param hunk pivi.ReviewHunk
---@return boolean # whether the user has written a version of their own
function M.is_modified(hunk)
  return not vim.deep_equal(hunk.lines, hunk.proposed)
end

---By a diff, since extmarks do not outlast a reload or a formatter that replaces every line.
---@param hunks pivi.ReviewHunk[]
---@param old string
---@param current string
function M.locate(hunks, old, current)
  local typed = patch.spans(old, current)
  local lines = M.lines(current)
  local position = 1
  local shift = 0
  local taken_to = 0
  for _, hunk in ipairs(hunks) do
    local stop = hunk.start + #hunk.old
    while typed[position] and typed[position][2] <= hunk.start do
      shift = typed[position][4] - typed[position][2]
      position = position + 1
    end
    local first = hunk.start + shift
    local last = stop + shift
    local within = position
    while typed[within] and typed[within][1] < stop do
      first = math.min(first, typed[within][3])
      last = typed[within][4] + math.max(stop - typed[within][2], 0)
      within = within + 1
    end
    hunk.row = first
    hunk.present = vim.list_slice(lines, first + 1, last)
    -- One change of the user's can reach into two hunks, and only one of them can replace it.
    hunk.clash = first < taken_to or not vim.deep_equal(hunk.present, hunk.agreed)
    taken_to = M.is_taken(hunk) and last or taken_to
  end
end

---@param hunks pivi.ReviewHunk[] located in `current`
---@param current string
---@param new string the proposed text, which decides on the last newline if the last hunk is taken
---@return string
function M.compose(hunks, current, new)
  local lines = M.lines(current)
  local result = {}
  local copied = 0
  for _, hunk in ipairs(vim.tbl_filter(M.is_taken, hunks)) do
    vim.list_extend(vim.list_extend(result, lines, copied + 1, hunk.row), hunk.lines)
    copied = hunk.row + #hunk.present
  end
  vim.list_extend(result, lines, copied + 1)
  local model = M.is_taken(hunks[#hunks]) and new ~= "" and new or current
  return table.concat(result, "\n") .. (result[1] and model:byte(-1) == 10 and "\n" or "")
end

return M
