-- One call while it is watched: the changes that were put down to it, on their way to the record of changes.
local buffers = require("pivi.workspace.buffers")
local checkpoints = require("pivi.workspace.checkpoints")
local findings = require("pivi.workspace.capture.findings")
local saves = require("pivi.workspace.capture.saves")
local scheduler = require("pivi.base.scheduler")
local states = require("pivi.workspace.file_state")
local store = require("pivi.workspace.checkpoints.store")
local text = require("pivi.base.text")

local M = {}

-- In the second half of a record only small files are taken, so that a rebuilt program cannot push the edits out.
local SMALL_BYTES = 256 * 1024
local MAX_NOTED_BYTES = 4000

---@class pivi.WatchedStep: pivi.Step
---@field path string
---@field at number
---@field is_told? true the companion has heard of it, and the user has had the chance to review it
---@field saves? pivi.Saves set if it ends with the file as it is now, which a silent save may have made

---@class pivi.Watch
---@field workspace pivi.Workspace
---@field call string its id
---@field hint string its arguments
---@field is_edit boolean its tool is pivi's own, which records its edits itself
---@field since? number it has changed nothing before this time
---@field armed? boolean the project's state before it is known
---@field ended? true its call has
---@field goes_on? boolean a sub-agent of its call still works
---@field is_late? true it is looked at again after its call's result, so only a note can tell the model more
---@field is_stored? true Pi has announced that result
---@field is_concluded? boolean the companion has had the last word on what it has changed so far
---@field review? string what became of its hunks, unless all were accepted
---@field remark? string for the model, about that
---@field steps pivi.WatchedStep[]
---@field private dismissal? fun()|true ends its review, or says that it is to end
---@field gaps string[] why some of its changes are not among them
local Watch = {}
Watch.__index = Watch

---@type fun()[]
local waiting = {}
local done = 0

local recording = scheduler.job("editor", "record changes", function(spent)
  while waiting[done + 1] and not spent() do
    done = done + 1
    waiting[done]()
  end
  if done == #waiting then
    waiting = {}
    done = 0
  end
  return waiting[1] ~= nil
end)

---Safe in a fast callback.
---@param action fun() called when every step so far is in its record
function M.after_recording(action)
  waiting[#waiting + 1] = action
  recording:request()
end

---@param workspace pivi.Workspace
---@param args {call: string, hint: string, isEdit: boolean}
---@return pivi.Watch
function M.new(workspace, args)
  local watch = { workspace = workspace, call = text.of(args.call), hint = text.of(args.hint), steps = {}, gaps = {} }
  watch.is_edit = args.isEdit == true
  return setmetatable(watch, Watch)
end

---@param cause string
function Watch:add_gap(cause)
  if self.gaps[#self.gaps] ~= cause and self.gaps[1] ~= cause then
    table.insert(self.gaps, cause)
  end
end

---An edit is in the record all the same, and what its save hooks may have done is too unlikely to warn of each time.
---@param cause string why the project could not be looked at
function Watch:miss(cause)
  if not self.is_edit then
    self:add_gap(cause)
  end
end

---@private
---@param step pivi.WatchedStep
---@param find fun(path: string): integer?
function Watch:record(step, find)
  if step.saves and not states.is_of_folder(step) then
    step.from = saves.start_of(step.saves, find(step.path), step)
  end
  if states.same(step.from, step.to) then
    return
  end
  local size = math.max(step.from and #step.from.bytes or 0, step.to and #step.to.bytes or 0)
  if size > SMALL_BYTES and store.size(self.workspace.store) + size > store.MAX_BYTES / 2 then
    step.from = step.to
    self:add_gap("the record of changes has no room for " .. text.one_line(vim.fs.basename(step.path)))
  else
    checkpoints.take(self.workspace, self.call, step.path, step, step.at)
  end
end

---Safe in a fast callback.
---@param steps pivi.WatchedStep[]
function Watch:add(steps)
  local find
  for _, step in ipairs(steps) do
    table.insert(self.steps, step)
    M.after_recording(function()
      find = find or buffers.finder()
      self:record(step, find)
    end)
  end
end

---@param goes_on boolean
function Watch:note_end(goes_on)
  self.is_late = self.ended
  self.ended = true
  self.goes_on = goes_on and self.armed
  self.is_concluded = false
end

---@param is_concluded boolean
function Watch:note_conclusion(is_concluded)
  self.is_concluded = is_concluded
end

function Watch:note_result()
  self.is_stored = true
end

---@param summary? string
---@param remark string
function Watch:note_review(summary, remark)
  self.review = summary or self.review
  self.remark = remark
  self.dismissal = nil
  if self.is_late and summary then
    table.insert(
      self.workspace.taken_back,
      "reviewed an earlier call's changes. " .. text.head(remark, MAX_NOTED_BYTES)
    )
  end
end

---@param cancel fun() ends its review
function Watch:on_dismissal(cancel)
  if self.dismissal then
    cancel()
  end
  self.dismissal = cancel
end

function Watch:dismiss()
  local cancel = self.dismissal
  self.dismissal = true
  if type(cancel) == "function" then
    cancel()
  end
end

---@return pivi.WatchedStep[] # those that are not told yet, oldest first
function Watch:news()
  return vim.tbl_filter(function(step)
    return not step.is_told
  end, self:in_order())
end

---@return pivi.WatchedStep[] # as `news`; they count as told from now on
function Watch:take_news()
  local steps = self:news()
  for _, step in ipairs(steps) do
    step.is_told = true
  end
  return steps
end

---@return pivi.WatchedStep[] # oldest first
function Watch:in_order()
  local steps = vim.tbl_filter(function(step)
    return not states.same(step.from, step.to)
  end, self.steps)
  table.sort(steps, function(a, b)
    return a.at < b.at or a.at == b.at and a.path < b.path
  end)
  return steps
end

---@param steps pivi.WatchedStep[] oldest first
---@return pivi.PathStep[] # from each file's first state to its last, by path
function M.net(steps)
  local by_path = {}
  for _, step in ipairs(steps) do
    by_path[step.path] = { path = step.path, from = (by_path[step.path] or step).from, to = step.to }
  end
  local net = {}
  for _, step in vim.spairs(by_path) do
    net[#net + 1] = not (states.same(step.from, step.to) or states.is_of_folder(step)) and step or nil
  end
  return net
end

---@param watch pivi.Watch
---@param path string
---@return integer # how well the change fits it
local function fit(watch, path)
  if watch.is_edit or watch.is_late then
    return watch.is_edit and 0 or 1
  end
  return watch.hint:find(vim.fs.basename(path), 1, true) and 3 or 2
end

---The disk does not say who changed a file. Of calls that run side by side, one that names the file is the likeliest,
---and then the one that has just ended.
---@param watches pivi.Watch[] oldest first
---@param path string
---@param time number of the change
---@return pivi.Watch? owner
---@return pivi.Watch[] rivals of other sessions, which fit as well
function M.owner_of(watches, path, time)
  local best = {}
  for _, watch in ipairs(watches) do
    local lead = best[1] and fit(watch, path) - fit(best[1], path) or 1
    if time >= (watch.since or 0) - findings.CLOCK_LAG_MS and lead >= 0 then
      best = lead > 0 and {} or best
      table.insert(best, best[1] and best[1].ended and 2 or 1, watch)
    end
  end
  return best[1],
    vim.tbl_filter(function(watch)
      return watch.workspace ~= best[1].workspace and not watch.is_edit
    end, best)
end

return M
