-- The bridge's operations behind Pi's read, edit and write.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local commit = require("pivi.workspace.commit")
local config = require("pivi.config")
local disk = require("pivi.workspace.disk")
local forms = require("pivi.workspace.form")
local notify = require("pivi.notify")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.paths")
local save = require("pivi.workspace.save")
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")

local M = {}

---@param args table
---@param caller pivi.Caller
---@param problem string?
---@return nil
---@return string
local function refuse(args, caller, problem)
  return nil, ("%s %s. Nothing was changed."):format(paths.shorten(text.of(args.path), caller.session.cwd), problem)
end

---@param buf integer
---@return {text: string, version: string, unsaved: boolean, bytes: integer}
local function snapshot(buf)
  local content = buffers.text(buf)
  return { text = content, version = buffers.version(buf), unsaved = vim.bo[buf].modified, bytes = #content }
end

---A buffer with nothing unsaved counts only while it is what the file holds: it knows the file's encoding.
---@param args {path: string}
---@param caller pivi.Caller
---@return {buffer?: table}? result with no buffer, Pi reads the file itself
---@return string? refusal
function M.read(args, caller)
  local buf, from_disk = buffers.find(text.of(args.path)), vim.empty_dict()
  if not buf then
    return from_disk
  end
  local too_large = buffers.too_large(buffers.size(buf))
  if vim.bo[buf].modified then
    if too_large then
      return refuse(args, caller, "has unsaved changes and " .. too_large)
    end
    return { buffer = snapshot(buf) }
  elseif too_large or caller.session.role == "help" or scheduler.locked() or not vim.uv.fs_stat(args.path) then
    return from_disk
  end
  disk.refresh(buf)
  local buffer = snapshot(buf)
  return buffer.text:find("\0", 1, true) and from_disk or { buffer = buffer }
end

---@param args {path: string}
---@param may_be_new? boolean
---@return integer? buf in step with its file
---@return string? problem
local function open(args, may_be_new)
  local buf, problem = buffers.load(text.of(args.path), may_be_new)
  if not buf then
    return nil, problem
  elseif disk.refresh(buf) then
    return nil, disk.CONFLICT .. ". Ask the user which to keep"
  end
  problem = buffers.too_large(buffers.size(buf)) or buffers.text(buf):find("\0", 1, true) and "is a binary file"
  return not problem and buf or nil, problem
end

---@param args {path: string}
---@param caller pivi.Caller
---@return table? buffer the text that an edit starts from
---@return string? refusal
function M.checkout(args, caller)
  local buf, problem = open(args)
  if not buf then
    return refuse(args, caller, problem)
  end
  return snapshot(buf)
end

---@class pivi.NewText
---@field path string
---@field text string
---@field call string
---@field version string for an edit: of the text that it was made from
---@field seen string[] for a write: the versions of unsaved buffers that the model has read
---@field patient? true the call has no deadline, so it can wait for a review

---@param change pivi.Change
---@param args pivi.NewText
---@param caller pivi.Caller
---@param discard fun() called if nothing is taken
local function review(change, args, caller, discard)
  ---@param decided pivi.ReviewHunk[]
  ---@return pivi.Saved? saved
  ---@return string? refusal
  local function conclude(decided)
    local buf, problem, saved = nil, nil, nil
    if vim.iter(decided):any(require("pivi.review.hunks").is_taken) then
      buf, problem = open(args, change.old == "")
    end
    if buf then
      saved, problem = commit.reviewed(change, buf, decided)
    end
    if problem then
      notify.brief("warning", ("not applied: %s %s"):format(vim.fs.basename(args.path), problem))
      return refuse(args, caller, problem)
    end
    return saved, not saved and select(2, require("pivi.review.report").of(decided)) or nil
  end
  caller.on_cancel(require("pivi.review").open({
    buf = change.buf,
    old = change.old,
    new = change.new,
    session = caller.session,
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

---@param buf integer
---@param args pivi.NewText
---@param caller pivi.Caller
---@param discard fun() called if a review takes nothing
---@return pivi.Saved|{needsReview: true}|nil # with no refusal either, a review answers later
---@return string? refusal
local function propose(buf, args, caller, discard)
  local old = buffers.text(buf)
  local new = forms.fit(text.whole(text.of(args.text)), forms.of(buf)) --[[@as string]]
  local problem = save.obstacle(buf, new)
  local hunks = problem and {} or patch.hunks(old, new)
  local collision, typed = baseline.collision(caller.session, buf, old, hunks)
  if problem or collision then
    return refuse(args, caller, problem or collision .. ". Read it again")
  end
  local change = { session = caller.session, call = text.of(args.call), buf = buf, old = old, new = new }
  if args.patient then
    return review(change, args, caller, discard)
  elseif config.review() and (old ~= new or not vim.uv.fs_stat(args.path)) then
    return { needsReview = true }
  end
  local saved, failure = commit.now(change, hunks, typed)
  if not saved then
    return refuse(args, caller, failure)
  end
  return saved
end

---@param args pivi.NewText
---@param caller pivi.Caller
---@return pivi.Saved|{stale: true}|{needsReview: true}|nil
---@return string? refusal
function M.edit(args, caller)
  local buf, problem = open(args)
  if not buf then
    return refuse(args, caller, problem)
  elseif buffers.version(buf) ~= args.version then
    return { stale = true }
  end
  return propose(buf, args, caller, function() end)
end

---@param args pivi.NewText
---@param caller pivi.Caller
---@return pivi.Saved|{needsReview: true}|nil
---@return string? refusal
function M.write(args, caller)
  local existed = buffers.find(text.of(args.path)) or vim.fn.bufexists(text.of(args.path)) == 1
  local buf, problem = open(args, true)
  if not buf then
    return refuse(args, caller, problem)
  end
  -- A save while the model wrote this call has shown it nothing.
  local earlier = baseline.unsaved_version(caller.session, buf)
  local unread = vim.bo[buf].modified or earlier and not vim.list_contains(args.seen, earlier)
  if unread and not vim.list_contains(args.seen, buffers.version(buf)) then
    return refuse(args, caller, "has unsaved changes that you have not read. Read all of it first, or use edit")
  end
  local function discard()
    local untouched = vim.api.nvim_buf_is_valid(buf) and not vim.bo[buf].modified and not vim.fn.win_findbuf(buf)[1]
    if not existed and untouched then
      vim.api.nvim_buf_delete(buf, { force = true })
    end
  end
  local result, refusal = propose(buf, args, caller, discard)
  if refusal and not existed then
    vim.api.nvim_buf_delete(buf, { force = true })
  elseif result and result.needsReview then
    discard()
  end
  return result, refusal
end

return M
