-- What the model is told of a review.
local hunks = require("pivi.workspace.hunks")
local text = require("pivi.base.text")

local M = {}

local MAX_BYTES = 50 * 1024

---@param hunk pivi.ReviewHunk
---@param into string[]
local function describe(hunk, into)
  local outcome = "REJECTED"
  local added = hunk.proposed
  if hunks.is_taken(hunk) then
    outcome = hunks.is_modified(hunk) and "CHANGED by the user, and applied as" or "APPLIED"
    added = hunk.lines
  elseif hunk.clash then
    outcome = "NOT APPLIED, since these lines were changed meanwhile"
  end
  local reason = hunk.reason and not hunks.is_taken(hunk) and (" (the user says: %s)"):format(hunk.reason) or ""
  into[#into + 1] = ("At %s, %s%s:"):format(hunk.place or ("line %d"):format(hunk.row + 1), outcome, reason)
  for sign, lines in ipairs({ hunks.is_taken(hunk) and hunk.present or hunk.old, added }) do
    local shown = table.concat(lines, sign == 1 and "\n-" or "\n+")
    into[#into + 1] = lines[1] and (sign == 1 and "-" or "+") .. shown or nil
  end
end

---@param list pivi.ReviewHunk[]
---@return string? # for the transcript; nil if all was taken as proposed
local function summary_of(list)
  local taken = vim.tbl_filter(hunks.is_taken, list)
  local modified = #vim.tbl_filter(hunks.is_modified, taken)
  if #taken == #list and modified == 0 then
    return nil
  end
  return ("%d of %s taken"):format(#taken, text.count(#list, "hunk"))
    .. (modified > 0 and (", %d changed"):format(modified) or "")
end

---@param opening string
---@param list pivi.ReviewHunk[]
---@return string
local function remark_on(opening, list)
  local lines = {}
  local reasons = {}
  for _, hunk in ipairs(list) do
    describe(hunk, lines)
    reasons[#reasons + 1] = hunk.reason
  end
  local details = table.concat(lines, "\n")
  if #details > MAX_BYTES then
    details = ("%s\n[The rest is cut. Read the file.]\n%s"):format(
      text.head(details, MAX_BYTES),
      reasons[1] and "The user says: " .. table.concat(reasons, "; ") or ""
    )
  end
  return ("%s\n%s\nDo not make a rejected change in another way, unless asked to."):format(opening, details)
end

---@param list pivi.ReviewHunk[]
---@return string? summary for the transcript; nil if all was taken as proposed
---@return string remark for the model
function M.of(list)
  local summary = summary_of(list)
  if not summary then
    return nil, "The user reviewed this change and accepted all of it."
  end
  local opening = not vim.iter(list):any(hunks.is_taken) and "Rejected by the user.\nNothing was changed."
    or ("The user reviewed this change: %s. Line numbers are from before it."):format(summary)
  return summary, remark_on(opening, list)
end

---Like `of`, for changes that were on the disk before their review.
---@param list pivi.ReviewHunk[]
---@param problems string[] why some were not put back
---@return string? summary
---@return string remark
function M.of_command(list, problems)
  local summary = summary_of(list)
  if not summary then
    return nil, "The user reviewed this call's changes to files and accepted all of them."
  end
  local opening = ("The user reviewed this call's changes to files: %s. "):format(summary)
    .. "What was rejected is put back. Line numbers are from before the call."
  if problems[1] then
    summary = summary .. ", not all put back"
    opening = opening .. "\nThese could NOT be put back:\n" .. text.head(table.concat(problems, "\n"), MAX_BYTES)
  end
  local others = vim.tbl_filter(function(hunk)
    return not hunks.is_taken(hunk) or hunks.is_modified(hunk)
  end, list)
  return summary, remark_on(opening, others)
end

return M
