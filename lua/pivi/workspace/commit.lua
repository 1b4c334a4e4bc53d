-- Takes a text of Pi's into its buffer and file: at once, or as much of it as the user accepts.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local patch = require("pivi.workspace.patch")
local save = require("pivi.workspace.save")
local trail = require("pivi.workspace.trail")

local M = {}

---@class pivi.Change
---@field session pivi.Session
---@field call string its id
---@field buf integer
---@field old string the buffer's text
---@field new string

---@param change pivi.Change
---@param hunks pivi.Hunk[]
---@param typed table<string, true> as `baseline.collision` gives it
---@return pivi.Saved? saved
---@return string? problem
function M.now(change, hunks, typed)
  local session, buf = change.session, change.buf
  local record = require("pivi.rewind.record")
  local missing = record.count_missing(vim.api.nvim_buf_get_name(buf))
  -- A buffer may still hold the text of a removed file. Only what the user has not saved is there to go back to.
  local before = (missing == 0 or vim.bo[buf].modified and change.old ~= "") and change.old or nil
  local saved, failure = save.apply(buf, change.old, change.new, hunks)
  if saved then
    baseline.take(session, buf, typed)
    trail.add(session, change.call, buf, hunks)
    record.add(session, change.call, buf, before, math.max(missing - 1, 0))
  end
  return saved, failure
end

---@param change pivi.Change as it was proposed
---@param buf integer its buffer now
---@param decided pivi.ReviewHunk[]
---@return pivi.Saved? saved nil if nothing was taken, or after a problem
---@return string? problem
function M.reviewed(change, buf, decided)
  local hunks, current = require("pivi.review.hunks"), buffers.text(buf)
  hunks.locate(decided, change.old, current)
  if not vim.iter(decided):any(hunks.is_taken) then
    return nil
  end
  local final = hunks.compose(decided, current, change.new)
  local problem = save.obstacle(buf, final)
  if problem then
    return nil, problem
  end
  local _, typed = baseline.collision(change.session, buf, current, {})
  local taken = vim.tbl_extend("force", change, { buf = buf, old = current, new = final })
  local saved, failure = M.now(taken, patch.hunks(current, final), typed)
  if saved then
    local summary, remark = require("pivi.review.report").of(decided)
    table.insert(saved.remarks, 1, remark)
    saved.partial = summary and true
    saved.taken = (summary or current ~= change.old) and { before = current, after = final, summary = summary } or nil
  end
  return saved, failure
end

return M
