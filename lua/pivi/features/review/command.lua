-- The review of what a call has changed on the disk. The changes are made already, so what is not accepted is put back.
local apply_plan = require("pivi.workspace.apply_plan")
local buffers = require("pivi.workspace.buffers")
local capture = require("pivi.workspace.capture")
local checkpoints = require("pivi.workspace.checkpoints")
local clock = require("pivi.base.clock")
local code = require("pivi.ui.code")
local fit_plan = require("pivi.workspace.fit_plan")
local notify = require("pivi.base.notify")
local parts = require("pivi.workspace.checkpoints.parts")
local paths = require("pivi.base.paths")
local review_report = require("pivi.workspace.review_report")
local reviews = require("pivi.features.review")
local scratch = require("pivi.base.scratch")
local sheets = require("pivi.features.review.sheet")
local states = require("pivi.workspace.file_state")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local watches = require("pivi.workspace.capture.watch")

local M = {}

local namespace = vim.api.nvim_create_namespace("pivi.review.sheet")

---@param sheet pivi.Sheet
---@return integer buf
local function buffer_for(sheet)
  local buf = scratch.buffer("review/changes")
  vim.bo[buf].undolevels = -1
  vim.bo[buf].modeline = false
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, sheet.lines)
  vim.bo[buf].modifiable = false
  for _, line in ipairs(sheet.headings) do
    local mark = { end_col = #sheet.lines[line], hl_group = "PiviPath", line_hl_group = "PiviCodeBlock" }
    vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, 0, mark)
  end
  return buf
end

---@param watch pivi.Watch
---@param sheet pivi.Sheet whose hunks are decided
---@param folders pivi.FileSteps[] that the call made or removed
---@return string[] problems
local function put_back(watch, sheet, folders)
  local root = watch.workspace.root
  local undone = {}
  local problems = {}
  for file in vim.iter(sheet.files):rev() do
    local way = sheets.way_for(file)
    vim.list_extend(undone, way or {})
    problems[#problems + 1] = not way and paths.label(root, file.diff.path) .. " cannot hold your text" or nil
  end
  local changes, conflicts = fit_plan.changes(root, parts.plan_of(undone, folders))
  local failure, stuck = apply_plan.run(watch.workspace, changes)
  local at = clock.now()
  watch:add(vim.tbl_map(function(change)
    -- A folder that was to go stays if it holds anything.
    local to = states.is_of_folder(change) and states.read(change.path) or change.to
    return { path = change.path, from = change.from, to = to, at = at, is_told = true }
  end, failure and {} or changes))
  return vim.list_extend(vim.list_extend(problems, conflicts), { failure, unpack(stuck or {}) })
end

---@param watch pivi.Watch
---@param sheet pivi.Sheet whose hunks are decided
---@param folders pivi.FileSteps[]
---@return boolean # whether all is as the user wants it
local function conclude(watch, sheet, folders)
  local problems = put_back(watch, sheet, folders)
  if problems[1] then
    notify.brief("warning", "not put back: " .. problems[1])
  end
  watch:note_review(review_report.of_command(sheet.hunks, problems))
  return not problems[1]
end

---@param watch pivi.Watch
---@param caller pivi.WorkspaceCaller
---@param task pivi.Task
---@return nil
local function open(watch, caller, task)
  local list, folders = checkpoints.compare_steps(watch:take_news(), task.pause)
  if not list[1] then
    return capture.tell(watch, caller)
  end
  local sheet = sheets.of(list, function(path)
    return paths.label(watch.workspace.root, path)
  end, task.pause)
  local buf = buffer_for(sheet)
  local find = buffers.finder()
  code.highlight_buffer(buf, not list[2] and code.filetype_of_file(list[1].path) or nil)
  local cancel = reviews.open({
    buf = buf,
    old = buffers.text(buf),
    new = "",
    hunks = sheet.hunks,
    name = list[2] and text.count(#list, "file") or text.one_line(vim.fs.basename(list[1].path), 24),
    beside = vim
      .iter(list)
      :map(function(diff)
        return find(diff.path)
      end)
      :totable(),
    workspace = watch.workspace,
    finish = function()
      scratch.delete(buf)
      -- A save as Neovim leaves would write text that the user has discarded.
      local is_done = vim.v.exiting == vim.NIL and conclude(watch, sheet, folders)
      capture.tell(watch, caller)
      return is_done
    end,
  })
  caller.on_cancel(cancel)
  watch:on_dismissal(cancel)
end

---@param args {call: string}
---@param caller pivi.SessionCaller
---@return false?
function M.open(args, caller)
  local watch = caller.workspace.watches[args.call]
  if not watch then
    return false
  end
  watches.after_recording(function()
    tasks.start(caller.session, "review changes", function(task)
      open(watch, caller, task)
    end, function(ok)
      if not ok then
        caller.reply(false)
      end
    end)
  end)
end

---Ends the review as the run is aborted. Unlike a cancellation, this still lets the model be told.
---@param args {call: string}
---@param caller pivi.WorkspaceCaller
---@return true
function M.dismiss(args, caller)
  local watch = caller.workspace.watches[args.call]
  if watch then
    watch:dismiss()
  end
  return true
end

return M
