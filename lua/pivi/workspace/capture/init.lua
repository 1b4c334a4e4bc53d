-- Captures what any tool call does to the project's files, by a look at them before it and another after it.
-- The bridge's `begin` and `finish` run in its fast callback, so a prompt in the editor holds up no command.
local checkpoints = require("pivi.workspace.checkpoints")
local config = require("pivi.base.config")
local git = require("pivi.workspace.capture.git")
local moves = require("pivi.workspace.moves")
local paths = require("pivi.base.paths")
local projects = require("pivi.workspace.capture.project")
local states = require("pivi.workspace.file_state")
local summaries = require("pivi.workspace.capture.summary")
local threads = require("pivi.workspace.capture.thread")
local watchers = require("pivi.workspace.capture.watcher")
local watches = require("pivi.workspace.capture.watch")

local M = {}

-- For the first copy of the project. An edit needs that only for what save hooks do to other files.
M.COMMAND_WAITS_MS = 30000
local EDIT_WAITS_MS = 2000

---@type table<string, pivi.Watcher> by the root of the project
local by_root = {}

---@type table<pivi.Workspace, {root: string, watcher: pivi.Watcher}>
local joined = {}

local locating = threads.line()
local has_swept = false

---@param workspace pivi.Workspace
local function leave(workspace)
  local watcher = joined[workspace] and joined[workspace].watcher
  joined[workspace] = nil
  if watcher then
    watcher.users[workspace] = nil
    if not next(watcher.users) then
      by_root[watcher.project.root] = nil
      watcher:close()
    end
  end
end

---@param workspace pivi.Workspace
---@param action fun(watcher: pivi.Watcher) called in the order of asking
local function with_watcher(workspace, action)
  local root = workspace.root
  local project = { root = root, top = root }
  local function is_joined()
    return joined[workspace] ~= nil and joined[workspace].root == root
  end
  locating:add(function()
    project = is_joined() and project or projects.of(root)
  end, function()
    if not is_joined() then
      leave(workspace)
      by_root[project.root] = by_root[project.root] or watchers.new(project)
      by_root[project.root].users[workspace] = true
      joined[workspace] = { root = root, watcher = by_root[project.root] }
    end
    action(joined[workspace].watcher)
  end)
end

---For the start of a run.
---@param workspace pivi.Workspace
function M.prepare(workspace)
  if not has_swept then
    has_swept = true
    watchers.sweep()
  end
  with_watcher(workspace, function(watcher)
    watcher:prepare()
  end)
end

---@param watch pivi.Watch
local function drop(watch)
  if watch.workspace.watches[watch.call] == watch then
    watch.workspace.watches[watch.call] = nil
  end
end

---@param args {call: string, hint: string, isEdit: boolean, edited: string[]}
---@param caller pivi.WorkspaceCaller
function M.begin(args, caller)
  local watch = watches.new(caller.workspace, args)
  caller.workspace.watches[watch.call] = watch
  with_watcher(caller.workspace, function(watcher)
    for _, path in ipairs(args.edited) do
      watcher.kept[paths.real(path)] = true
    end
    local cancel = not watcher:is_ready()
      and threads.after(watch.is_edit and EDIT_WAITS_MS or M.COMMAND_WAITS_MS, function()
        watcher:forget(watch)
        watch:miss("the first copy of the project was not ready")
        caller.reply(true)
      end)
    watcher:begin(watch, function()
      if cancel then
        cancel()
      end
      caller.reply(true)
    end)
    caller.on_cancel(function()
      watcher:forget(watch)
      -- Nobody will ask for its end.
      drop(watch)
    end)
  end)
end

---@param watch pivi.Watch
---@param ended fun()
local function finish(watch, ended)
  with_watcher(watch.workspace, function(watcher)
    watcher:finish(watch, function()
      local news = watch:news()
      watches.after_recording(function()
        moves.follow_call(watch.workspace.root, watches.net(news))
      end)
      ended()
    end)
  end)
end

---Until Pi has stored a call's result, only its watch can say that it is covered.
---@param watch pivi.Watch
local function drop_if_done(watch)
  if watch.is_stored and watch.is_concluded and not watch.goes_on then
    drop(watch)
  end
end

---@param args {call: string, goesOn: boolean}
---@param caller pivi.WorkspaceCaller
---@return false?
function M.finish(args, caller)
  local watch = caller.workspace.watches[args.call]
  if not watch then
    return false
  end
  watch:note_end(args.goesOn == true)
  finish(watch, function()
    local has_news = not vim.iter(watch:news()):all(states.is_of_folder)
    watch:note_conclusion(not has_news)
    drop_if_done(watch)
    local needs_review = has_news and not watch.is_edit and config.review()
    caller.reply({ summary = summaries.draft(watch), hasNews = has_news, needsReview = needs_review })
  end)
end

---@param workspace pivi.Workspace
---@param call string the id of one whose result Pi has announced
function M.note_result(workspace, call)
  local watch = workspace.watches[call]
  if watch and watch.ended then
    watch:note_result()
    drop_if_done(watch)
  end
end

---Gives the companion the last word on a call's changes so far.
---@param watch pivi.Watch
---@param caller pivi.WorkspaceCaller
function M.tell(watch, caller)
  watches.after_recording(function()
    watch:note_conclusion(true)
    drop_if_done(watch)
    caller.reply({ summary = summaries.final(watch), remark = watch.remark })
  end)
end

---@param args {call: string}
---@param caller pivi.WorkspaceCaller
---@return false?
function M.report(args, caller)
  local watch = caller.workspace.watches[args.call]
  if not watch then
    return false
  end
  watch:take_news()
  M.tell(watch, caller)
end

---For each call whose Pi has gone, until it is recorded: what waits for that.
---@type table<pivi.Watch, fun()[]>
local abandoned = {}

---@param watch pivi.Watch
local function record_ending(watch)
  checkpoints.take_ending(watch.workspace, watch.call, summaries.draft(watch).gaps or {})
  vim.tbl_map(watches.after_recording, abandoned[watch])
  abandoned[watch] = nil
end

---Takes the calls of a Pi that is ending, which will store no result for them.
---@param workspace pivi.Workspace
---@return fun()? # records what they did; to be called once their commands have ended
function M.abandon(workspace)
  local left = vim.tbl_values(workspace.watches)
  workspace.watches = {}
  for _, watch in ipairs(left) do
    abandoned[watch] = {}
    if watch.goes_on then
      watch:add_gap("its sub-agent outlived Pi")
    end
    watch:note_end(false)
  end
  return left[1]
    and function()
      for _, watch in ipairs(left) do
        finish(watch, function()
          watches.after_recording(function()
            record_ending(watch)
          end)
        end)
      end
    end
end

---@param workspace pivi.Workspace
---@param action fun() called when each of its calls that has ended is in the record of changes
function M.after_recording(workspace, action)
  for watch, waiting in pairs(abandoned) do
    if watch.workspace == workspace then
      table.insert(waiting, function()
        M.after_recording(workspace, action)
      end)
      return
    end
  end
  watches.after_recording(action)
end

---Removes the project's copy, unless another session needs it.
---@param workspace pivi.Workspace
function M.release(workspace)
  locating:add(function() end, function()
    leave(workspace)
  end)
end

---Removes every copy at once, and makes no more.
function M.close()
  -- The watchers end first, so that none takes a killed git's output for a finding.
  vim.tbl_map(leave, vim.tbl_keys(joined))
  git.close()
end

return M
