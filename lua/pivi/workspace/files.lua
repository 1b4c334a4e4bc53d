-- The bridge's operations behind Pi's read, edit and write.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.paths")
local save = require("pivi.workspace.save")
local scheduler = require("pivi.scheduler")
local text = require("pivi.text")
local trail = require("pivi.workspace.trail")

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
    return nil, "has changed on disk while the user has unsaved changes in it. Ask the user which to keep"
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

---@param buf integer
---@param args {path: string, text: string, call: string}
---@param caller pivi.Caller
---@return pivi.Saved? saved
---@return string? refusal
local function commit(buf, args, caller)
  local old, new = buffers.text(buf), text.whole(text.of(args.text))
  new = vim.bo[buf].fileformat == "dos" and new:gsub("\r\n", "\n") or new
  -- 'bomb' writes the byte-order mark.
  new = vim.bo[buf].bomb and new:gsub("^\239\187\191", "") or new
  local problem = save.obstacle(buf, new)
  local hunks = problem and {} or patch.hunks(old, new)
  local line, typed = baseline.collision(caller.session, buf, old, hunks)
  if problem or line then
    return refuse(
      args,
      caller,
      problem or ("was changed by the user at line %d while you wrote this call. Read it again"):format(line)
    )
  end
  local created = not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
  local saved, failure = save.apply(buf, old, new, hunks)
  if not saved then
    return refuse(args, caller, failure)
  end
  baseline.take(caller.session, buf, typed)
  trail.add(caller.session, text.of(args.call), buf, hunks)
  require("pivi.rewind.record").add(caller.session, text.of(args.call), buf, old, created)
  return saved
end

---@param args {path: string, text: string, version: string, call: string}
---@param caller pivi.Caller
---@return pivi.Saved|{stale: true}|nil
---@return string? refusal
function M.edit(args, caller)
  local buf, problem = open(args)
  if not buf then
    return refuse(args, caller, problem)
  elseif buffers.version(buf) ~= args.version then
    return { stale = true }
  end
  return commit(buf, args, caller)
end

---@param args {path: string, text: string, seen: string[], call: string}
---@param caller pivi.Caller
---@return pivi.Saved?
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
  local saved, refusal = commit(buf, args, caller)
  if not saved and not existed then
    vim.api.nvim_buf_delete(buf, { force = true })
  end
  return saved, refusal
end

return M
