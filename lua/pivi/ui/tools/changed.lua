-- What any call is known to have done to files, from the summary that is stored with its result.
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

M.NOT_COVERED = "not covered"
local MAX_NAMED = 3
local MAX_NAME_BYTES = 80

---@param summary pivi.CallChanges
---@return string
local function in_full(summary)
  local words = {}
  local how
  for _, file in ipairs(vim.list_slice(summary.files, 1, MAX_NAMED)) do
    words[#words + 1] = (file.how ~= how and file.how .. " " or "") .. text.one_line(file.path, MAX_NAME_BYTES)
    how = file.how
  end
  return table.concat(words, ", ") .. (summary.count > #words and (" and %d more"):format(summary.count - #words) or "")
end

---@param summary pivi.CallChanges
---@return string
local function in_short(summary)
  local names = vim.tbl_map(function(file)
    return text.one_line(vim.fs.basename(file.path), MAX_NAME_BYTES)
  end, vim.list_slice(summary.files, 1, MAX_NAMED))
  names[#names + 1] = summary.count > #names and "…" or nil
  return (summary.count == 1 and summary.files[1].how .. " " or summary.count .. " files: ")
    .. table.concat(names, ", ")
end

---@param call pivi.Call
---@param short? boolean with no folders
---@return string? # for its line
function M.files(call, short)
  local summary = call.changes
  if not summary then
    return nil
  end
  local words = { summary.files[1] and (short and in_short or in_full)(summary) }
  words[#words + 1] = summary.review and text.one_line(summary.review)
  words[#words + 1] = summary.goes_on and "goes on in the background" or nil
  return words[1] and table.concat(words, ", ")
end

---@param call pivi.Call
---@return string? # for its line
function M.gap(call)
  local cause = call.changes and call.changes.gaps[1]
  return cause and ("%s: %s"):format(M.NOT_COVERED, text.one_line(cause))
end

---@param call pivi.Call
---@return string[] # all that the summary names
function M.lines(call)
  local summary = call.changes or { files = {}, gaps = {}, count = 0 }
  local lines = vim.tbl_map(function(file)
    return file.how .. " " .. text.one_line(file.path, 1000)
  end, summary.files)
  lines[#lines + 1] = summary.count > #lines and ("and %d more"):format(summary.count - #lines) or nil
  for _, cause in ipairs(summary.gaps) do
    lines[#lines + 1] = ("%s: %s"):format(M.NOT_COVERED, text.one_line(cause, 1000))
  end
  return summary.remark and text.lines(summary.remark, lines) or lines
end

---@param call pivi.Call
---@param cwd string
---@return pivi.Location[]
function M.locations(call, cwd)
  local locations = {}
  for _, file in ipairs(call.changes and call.changes.files or {}) do
    local path = paths.resolve(vim.startswith(file.path, "/") and file.path or "./" .. file.path, cwd)
    for _, line in ipairs(file.lines[1] and file.lines or { 1 }) do
      locations[#locations + 1] = { path = path, line = line, text = file.how }
    end
  end
  return locations
end

return M
