-- The bridge's operations behind Pi's read, edit and write.
local attached = require("pivi.workspace.attached")
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local commit = require("pivi.workspace.commit")
local config = require("pivi.base.config")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local formats = require("pivi.workspace.file_format")
local in_editor = require("pivi.workspace.capture.in_editor")
local model_text = require("pivi.workspace.model_text")
local notify = require("pivi.base.notify")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.base.paths")
local proposals = require("pivi.workspace.proposals")
local review_hunks = require("pivi.workspace.hunks")
local review_report = require("pivi.workspace.review_report")
local save = require("pivi.workspace.save")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")

local M = {}

---@param args table
---@param caller pivi.WorkspaceCaller
---@param problem string?
---@param damaged? true
---@return nil
---@return string
local function refuse(args, caller, problem, damaged)
  local name = paths.shorten(text.of(args.path), caller.workspace.root)
  return nil, ("%s %s.%s"):format(name, problem, damaged and "" or " Nothing was changed.")
end

---@param buf integer
---@param content pivi.Content
---@return {text: string, version: string, unsaved: boolean}
local function snapshot(buf, content)
  return { text = model_text.text(content), version = buffers.version(buf), unsaved = vim.bo[buf].modified }
end

---A buffer with nothing unsaved counts only while it is what the file holds: it knows the file's encoding.
---@param args {path: string, decode?: true} the file is not UTF-8, so it needs a buffer
---@param caller pivi.WorkspaceCaller
---@return {buffer?: table}? result with no buffer, Pi reads the file itself
---@return string? refusal
function M.read(args, caller)
  local may_load = not caller.read_only and not scheduler.locked()
  local from_disk = vim.empty_dict()
  local buf = (args.decode and may_load and buffers.load or buffers.find)(text.of(args.path))
  if not buf then
    return from_disk
  end
  local too_large = buffers.too_large(buffers.size(buf))
  if vim.bo[buf].modified then
    if too_large then
      return refuse(args, caller, "has unsaved changes and " .. too_large)
    end
    return { buffer = snapshot(buf, contents.of(buf)) }
  elseif too_large or not may_load or not vim.uv.fs_stat(args.path) then
    return from_disk
  end
  disk.refresh(buf)
  local content = contents.of(buf)
  return content.text:find("\0", 1, true) and from_disk or { buffer = snapshot(buf, content) }
end

---@param args {path: string}
---@param may_be_new? boolean
---@return {buf: integer, content: pivi.Content}? file with a buffer that is in step with it
---@return string? problem
local function open(args, may_be_new)
  local buf, problem = buffers.load(text.of(args.path), may_be_new)
  if not buf then
    return nil, problem
  elseif disk.refresh(buf) then
    return nil, disk.CONFLICT .. ". Ask the user which to keep"
  end
  problem = buffers.too_large(buffers.size(buf))
  local content = not problem and contents.of(buf)
  if not content or content.text:find("\0", 1, true) then
    return nil, problem or "is a binary file"
  end
  return { buf = buf, content = content }
end

---@param args {path: string}
---@param caller pivi.WorkspaceCaller
---@return table? buffer the text that an edit starts from
---@return string? refusal
function M.checkout(args, caller)
  local file, problem = open(args)
  if not file then
    return refuse(args, caller, problem)
  end
  return snapshot(file.buf, file.content)
end

---@class pivi.NewText
---@field path string
---@field text string as the model reads a file
---@field call string
---@field version string for an edit: of the text that it was made from
---@field known? {digest: string, whole: boolean} for a write: the text that the model last saw in that file
---@field noDeadline? true the call has no deadline, so it can wait for a review

---@param change pivi.Change
---@param args pivi.NewText
---@param caller pivi.WorkspaceCaller
---@param discard fun() called if nothing is taken
local function review(change, args, caller, discard)
  ---@param decided pivi.ReviewHunk[]
  ---@return pivi.Saved? saved
  ---@return string? refusal
  local function conclude(decided)
    local file
    local problem
    local saved
    local damaged
    if vim.iter(decided):any(review_hunks.is_taken) then
      file, problem = open(args, change.old.text == "")
    end
    if file then
      saved, problem, damaged = commit.reviewed(change, file.buf, file.content, decided)
    end
    if problem then
      notify.brief("warning", ("not applied: %s %s"):format(vim.fs.basename(args.path), problem))
      return refuse(args, caller, problem, damaged)
    end
    return saved, not saved and select(2, review_report.of(decided)) or nil
  end
  in_editor.await_review(caller.workspace, change.call)
  caller.on_cancel(proposals.review({
    buf = change.buf,
    old = change.old.text,
    new = change.new.text,
    new_format = change.old.text ~= "" and formats.difference(change.new.format, change.old.format) or nil,
    workspace = caller.workspace,
    finish = function(ended)
      local saved, refusal
      if not ended.cancelled then
        saved, refusal = conclude(ended.hunks)
        caller.reply(saved, refusal)
      end
      if not saved then
        discard()
      end
      return saved ~= nil
    end,
  }))
end

---@param file {buf: integer, content: pivi.Content}
---@param args pivi.NewText
---@param caller pivi.WorkspaceCaller
---@param how {discard?: fun(), unseen?: string} called if a review takes nothing; why the model must read first
---@return pivi.Saved|{needsReview: true}|nil # with no refusal either, a review answers later
---@return string? refusal
local function propose(file, args, caller, how)
  local buf = file.buf
  local old = file.content
  local new, problem = model_text.take(old, text.of(args.text))
  problem = problem or save.obstacle(buf, old, new --[[@as pivi.Wanted]])
  if problem or not new then
    return refuse(args, caller, problem)
  end
  local hunks = patch.hunks(old.text, new.text)
  local collision
  local typed = {}
  if not old.direct then
    collision, typed = baseline.collision(caller.workspace.baselines, buf, old.text, hunks)
  end
  local changes = old.text ~= new.text or formats.difference(new.format, old.format) or not vim.uv.fs_stat(args.path)
  if collision or how.unseen and changes then
    return refuse(args, caller, collision and collision .. ". Read it again" or how.unseen)
  end
  local change = { workspace = caller.workspace, call = text.of(args.call), buf = buf, old = old, new = new }
  if old.direct and changes and (args.noDeadline or config.review()) then
    return refuse(args, caller, save.UNFAITHFUL .. ", so the user cannot review a change to it")
  elseif args.noDeadline then
    return review(change, args, caller, how.discard or function() end)
  elseif config.review() and changes then
    return { needsReview = true }
  end
  local saved, failure, damaged = commit.now(change, hunks, typed)
  if not saved then
    return refuse(args, caller, failure, damaged)
  end
  return saved
end

---@param args pivi.NewText
---@param caller pivi.WorkspaceCaller
---@return pivi.Saved|{stale: true}|{needsReview: true}|nil
---@return string? refusal
function M.edit(args, caller)
  local file, problem = open(args)
  if not file then
    return refuse(args, caller, problem)
  elseif buffers.version(file.buf) ~= args.version then
    return { stale = true }
  end
  return propose(file, args, caller, {})
end

---@param file {buf: integer, content: pivi.Content}
---@param args pivi.NewText
---@param workspace pivi.Workspace
---@return string? # what a write would remove that the model has not seen
local function unseen_text(file, args, workspace)
  local modified = vim.bo[file.buf].modified
  local known = args.known
  if not (modified or vim.uv.fs_stat(args.path)) then
    return nil
  end
  local is_current = known and known.digest == model_text.digest(file.content)
  if known and is_current and known.whole then
    return nil
  elseif modified then
    return "has unsaved changes that you have not read"
  elseif baseline.has_users_save(workspace.baselines, file.buf) then
    return "has saved changes that you have not read"
  end
  local has_changed = known and not is_current or attached.has_changed(workspace, args.path, file.content.text)
  return has_changed and "has changes that you have not read" or nil
end

---@param args pivi.NewText
---@param caller pivi.WorkspaceCaller
---@return pivi.Saved|{needsReview: true}|nil
---@return string? refusal
function M.write(args, caller)
  local existed = buffers.find(text.of(args.path)) or vim.fn.bufexists(text.of(args.path)) == 1
  local file, problem = open(args, true)
  if not file then
    return refuse(args, caller, problem)
  end
  local buf = file.buf
  local unseen = unseen_text(file, args, caller.workspace)
  unseen = unseen and unseen .. ". Read all of it first, or use edit"
  if unseen and vim.bo[buf].modified then
    return refuse(args, caller, unseen)
  end
  local function discard()
    local untouched = vim.api.nvim_buf_is_valid(buf) and not vim.bo[buf].modified and not vim.fn.win_findbuf(buf)[1]
    if not existed and untouched then
      vim.api.nvim_buf_delete(buf, { force = true })
    end
  end
  local result, refusal = propose(file, args, caller, { discard = discard, unseen = unseen })
  if refusal and not vim.uv.fs_stat(args.path) and not existed then
    vim.api.nvim_buf_delete(buf, { force = true })
  elseif refusal or result and result.needsReview then
    discard()
  end
  return result, refusal
end

return M
