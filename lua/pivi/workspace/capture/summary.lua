-- What is stored with a call's result of the files that it changed. docs/dev/formats.md describes it.
local buffers = require("pivi.workspace.buffers")
local clock = require("pivi.base.clock")
local disk = require("pivi.workspace.disk")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.base.paths")
local states = require("pivi.workspace.file_state")
local trail = require("pivi.workspace.trail")
local watches = require("pivi.workspace.capture.watch")

local M = {}

local FORMAT = 1
local MAX_FILES = 100
local MAX_GAPS = 10

---@class pivi.Summary
---@field format integer
---@field at number when the call ended
---@field count integer of the files that it changed
---@field files? {path: string, how: "changed"|"created"|"removed", lines?: integer[]}[] the first of them
---@field gaps? string[] why it is not covered
---@field goesOn? true a sub-agent still works for it, and a later entry will say more
---@field review? string what became of its hunks, unless all were accepted

---Safe in a fast callback.
---@param watch pivi.Watch
---@return pivi.Summary
---@return pivi.PathStep[] steps one for each of its `files`
function M.draft(watch)
  local root = vim.uv.fs_realpath(watch.workspace.root) or watch.workspace.root
  local net = watches.net(watch:in_order())
  local named = vim.list_slice(net, 1, MAX_FILES)
  local summary = { format = FORMAT, at = math.floor(clock.now()), count = #net, review = watch.review }
  summary.goesOn = watch.goes_on or nil
  summary.files = named[1]
    and vim.tbl_map(function(step)
      local how = not step.from and "created" or step.to and "changed" or "removed"
      return { path = paths.shorten(step.path, root), how = how }
    end, named)
  summary.gaps = watch.gaps[1] and vim.list_slice(watch.gaps, 1, MAX_GAPS)
  if #watch.gaps > MAX_GAPS then
    summary.gaps[MAX_GAPS] = ("and %d more"):format(#watch.gaps - MAX_GAPS + 1)
  end
  return summary, named
end

---Adds the places that changed, and marks those in loaded buffers.
---@param watch pivi.Watch whose steps are recorded
---@return pivi.Summary
function M.final(watch)
  local summary, steps = M.draft(watch)
  local find = buffers.finder()
  -- All at once, for one message about those with unsaved text.
  disk.refresh_all()
  local room = trail.MAX_PLACES_PER_CALL - #steps
  for position, step in ipairs(steps) do
    local old = states.content(step.from)
    local new = states.content(step.to)
    local hunks = vim.list_slice(old and new and patch.hunks(old.text, new.text) or {}, 1, room + 1)
    local buf = hunks[1] and find(step.path)
    room = room - math.max(#hunks - 1, 0)
    summary.files[position].lines = hunks[1] and vim.tbl_map(trail.line_of, hunks)
    if buf and not watch.is_late and not vim.b[buf].pivi_behind then
      trail.add(watch.workspace, watch.call, buf, hunks)
    end
  end
  return summary
end

return M
