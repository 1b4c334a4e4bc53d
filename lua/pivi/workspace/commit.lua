-- Takes a text of Pi's into its buffer and file: at once, or as much of it as the user accepts.
local attached = require("pivi.workspace.attached")
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local checkpoints = require("pivi.workspace.checkpoints")
local contents = require("pivi.workspace.content")
local formats = require("pivi.workspace.file_format")
local in_editor = require("pivi.workspace.capture.in_editor")
local model_text = require("pivi.workspace.model_text")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.base.paths")
local review_hunks = require("pivi.workspace.hunks")
local review_report = require("pivi.workspace.review_report")
local save = require("pivi.workspace.save")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")
local trail = require("pivi.workspace.trail")

local M = {}

---@class pivi.Change
---@field workspace pivi.Workspace
---@field call string its id
---@field buf integer
---@field old pivi.Content
---@field new pivi.Wanted

---@param change pivi.Change
---@param hunks pivi.Hunk[]
---@param typed table<string, true> as `baseline.collision` gives it
---@return pivi.Saved? saved
---@return string? problem
---@return true? damaged
function M.now(change, hunks, typed)
  local workspace = change.workspace
  local buf = change.buf
  local old = change.old
  local path = vim.api.nvim_buf_get_name(buf)
  local real = paths.real(path)
  local missing = paths.missing(real)
  local stored = states.read(real)
  -- A buffer may still hold the text of a removed file. Only what the user has not saved is there to go back to.
  local existed = vim.uv.fs_stat(path) or vim.bo[buf].modified and old.text ~= ""
  local from = existed and states.of_content(path, old) or nil
  local saved, failure, damaged = in_editor.run(workspace, change.call, function()
    return baseline.as_pis_save(function()
      return save.apply(buf, old, change.new, hunks)
    end)
  end, buf)
  -- A link that led nowhere has its file now.
  real = paths.real(path)
  saves.note(real, stored and stored.kind == "file" and stored or nil)
  if saved then
    local final = contents.of(buf)
    saved.digests = { before = model_text.digest(old), after = model_text.digest(final) }
    saved.version = buffers.version(buf)
    attached.follow(workspace, path, old.text, final.text)
    baseline.take(workspace.baselines, buf, typed)
    trail.add(workspace, change.call, buf, hunks)
    for position = #missing, 2, -1 do
      checkpoints.take(workspace, change.call, missing[position], { to = states.read(missing[position]) })
    end
    checkpoints.take(workspace, change.call, real, { from = from, to = states.of_content(path, final) })
  end
  return saved, failure, damaged
end

---@param change pivi.Change as it was proposed
---@param buf integer its buffer now
---@param current pivi.Content of that buffer
---@param decided pivi.ReviewHunk[]
---@return pivi.Saved? saved nil if nothing was taken, or after a problem
---@return string? problem
---@return true? damaged
function M.reviewed(change, buf, current, decided)
  review_hunks.locate(decided, change.old.text, buffers.text(buf))
  if not vim.iter(decided):any(review_hunks.is_taken) then
    return nil
  end
  -- Other line ends are a change to every line, so they need every hunk.
  local new_format = vim.iter(decided):all(review_hunks.is_taken)
    and formats.difference(change.new.format, change.old.format)
  local format = vim.tbl_extend("force", current.format, new_format or {})
  local final =
    { text = formats.fit(review_hunks.compose(decided, current.text, change.new.text), format), format = format }
  local problem = current.direct and save.UNFAITHFUL or save.obstacle(buf, current, final)
  if problem then
    return nil, problem
  end
  local _, typed = baseline.collision(change.workspace.baselines, buf, current.text, {})
  local taken = vim.tbl_extend("force", change, { buf = buf, old = current, new = final })
  local saved, failure, damaged = M.now(taken, patch.hunks(current.text, final.text), typed)
  if saved then
    local summary, remark = review_report.of(decided)
    local has_typed = current.text ~= change.old.text
    table.insert(saved.remarks, 1, remark)
    saved.partial = summary and true
    saved.untold = saved.untold or has_typed or nil
    saved.taken = (summary or has_typed) and { before = current.text, after = final.text, summary = summary } or nil
  end
  return saved, failure, damaged
end

return M
