-- Carries out a plan: all of the files or none, by way of their buffers, around what the user has changed.
local buffers = require("pivi.workspace.buffers")
local checkpoints = require("pivi.workspace.checkpoints")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local formats = require("pivi.workspace.file_format")
local merge = require("pivi.workspace.checkpoints.merge")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.base.paths")
local save = require("pivi.workspace.save")
local steps = require("pivi.workspace.checkpoints.steps")
local swap = require("pivi.workspace.swap")
local text = require("pivi.base.text")

local M = {}

local PLAIN_MODE = tonumber("644", 8)

---@class pivi.FileChange: pivi.Step
---@field path string
---@field buf? integer
---@field format pivi.FileFormat that it is to have
---@field old_format pivi.FileFormat
---@field hid? pivi.FileFormat once it is carried out: what the file no longer shows of its old format

---@param from? string
---@param to? string
---@param current? string
---@return string? text
---@return string? problem to follow the file's name
local function take_step(from, to, current)
  if current == to or current == from then
    return to
  elseif not current or not from then
    return nil, current and " is in the way of the file that Pi created" or " is gone"
  end
  -- Any line of the user's is in the way of a removal.
  local added = not to and merge.spans(from, current)[1]
  local merged, line = merge.apply(from, to or "", current)
  if added or not merged then
    line = math.min(added and added.line or line --[[@as integer]], math.max(#merge.lines(current), 1))
    return nil, (":%d has changed since Pi's edit"):format(line)
  end
  return to and merged
end

---@param path string
---@return integer? buf in step with its file; none if there is neither a file nor unsaved text
---@return string? problem
local function open(path)
  local buf = buffers.find(path)
  local problem
  if not vim.uv.fs_stat(path) then
    return buf and vim.bo[buf].modified and buf or nil
  end
  buf, problem = buffers.load(path)
  if buf and disk.refresh(buf) then
    return nil, "has unsaved text, and has changed on disk too"
  end
  return buf, problem or buffers.too_large(buffers.size(buf --[[@as integer]]))
end

---@param list pivi.Step[]
---@param current? string
---@param format pivi.FileFormat of its buffer
---@return string? text
---@return string? problem
local function take_steps(list, current, format)
  -- The user may have gone all the way already, as with `git restore`.
  if current == formats.fit(list[#list].to, format) then
    return current
  end
  local creation = steps.last_creation(list)
  local problem
  for position, step in ipairs(list) do
    local from = formats.fit(step.from, format)
    local previous = list[position - 1]
    -- A file that is gone is not missed if a later step creates it.
    if current or position >= creation then
      -- Something removed the file between two steps, and Pi made it anew.
      if previous and (step.anew or not previous.to) and current == formats.fit(previous.to, format) then
        current = from
      end
      current, problem = take_step(from, formats.fit(step.to, format), current)
    end
    if problem then
      return nil, problem
    end
  end
  return current
end

---@param file pivi.FileSteps
---@param removed? pivi.FileFormat that it had, if a rewind has removed it
---@return pivi.FileChange? change none if the file is right as it is
---@return string? problem to follow the file's name
local function change_for(file, removed)
  local buf, problem = open(file.path)
  if problem then
    return nil, " " .. problem
  end
  local content = buf and contents.of(buf)
  local change = { path = file.path, buf = buf, from = content and content.text }
  local format = content and content.format or removed or {}
  local goal = file.steps[#file.steps].to
  local foreign = buf and steps.need_free_path(file.steps)
  change.format = vim.tbl_extend("force", format, not foreign and file.format or {})
  if buf and change.format.mode then
    format.mode = (vim.uv.fs_stat(file.path) or {}).mode
  end
  change.to, problem = take_steps(file.steps, change.from, format)
  if problem then
    return nil, problem
  elseif change.to == formats.fit(goal, format) then
    change.to = formats.fit(goal, change.format)
  end
  if change.to == change.from and (not buf or vim.deep_equal(change.format, format)) then
    return nil
  end
  change.old_format = format
  problem = buf and content and save.obstacle(buf, content, { text = change.to or "", format = change.format })
  return change, problem and " " .. problem
end

---@param workspace pivi.Workspace
---@param change pivi.FileChange
---@param removed_formats table<string, pivi.FileFormat>
---@return string? problem
local function remove(workspace, change, removed_formats)
  local buf = change.buf --[[@as integer]]
  local format = contents.of(buf).format
  format.mode = (vim.uv.fs_stat(change.path) or {}).mode or PLAIN_MODE
  local _, _, code = vim.uv.fs_unlink(change.path)
  if code and code ~= "ENOENT" then
    return ("could not be removed (%s)"):format(code)
  end
  removed_formats[change.path] = format
  change.hid = format
  checkpoints.take_format(workspace, change.path, format)
  -- Read anew, the buffer is that of a new file, and `u` has its text. A template for new files must not fill it.
  vim.api.nvim_buf_call(buf, function()
    local ignored = vim.o.eventignore
    local filetype = vim.bo.filetype
    vim.opt.eventignore:append("BufNewFile")
    swap.run_unasked("silent keepalt keepjumps edit!")
    vim.o.eventignore = ignored
    pcall(vim.api.nvim_set_option_value, "filetype", filetype, { buf = buf })
  end)
  formats.give(buf, format)
  vim.b[buf].pivi_new = true
  vim.bo[buf].modified = false
  vim.bo[buf].buflisted = vim.fn.win_findbuf(buf)[1] ~= nil
end

---@param change pivi.FileChange
---@return string? problem
local function write(change)
  local buf, problem = buffers.load(change.path, true)
  if not buf then
    return problem
  end
  local old = contents.of(buf)
  local new = { text = change.to, format = vim.tbl_extend("force", old.format, change.format) }
  problem = save.obstacle(buf, old, new) or select(2, save.apply(buf, old, new, patch.hunks(old.text, new.text)))
  if problem then
    return problem
  end
  -- Save hooks may have had their say.
  local final = contents.of(buf)
  change.to = final.text
  change.hid = change.from and formats.hidden_by(old, final) or nil
  if change.format.mode then
    vim.uv.fs_chmod(change.path, change.format.mode)
    -- Neovim would warn of the new mode.
    disk.refresh(buf)
  end
end

---@param workspace pivi.Workspace
---@param path string
---@return string
function M.name(workspace, path)
  return text.one_line(paths.shorten(path, vim.uv.fs_realpath(workspace.root) or workspace.root), 500)
end

---@param workspace pivi.Workspace
---@param plan pivi.Plan
---@return pivi.FileSteps[] done one step for each file that was changed; to be given to `take_back` if there are problems
---@return string[] problems
function M.run(workspace, plan)
  local changes = {}
  local done = {}
  local problems = {}
  local removed_formats = plan.removed_formats
  for _, file in ipairs(plan.files) do
    local change, problem = change_for(file, removed_formats[file.path])
    changes[#changes + 1] = change
    problems[#problems + 1] = problem and M.name(workspace, file.path) .. problem
  end
  for _, change in ipairs(problems[1] and {} or changes) do
    local problem
    if change.buf and not (vim.api.nvim_buf_is_loaded(change.buf) and contents.of(change.buf).text == change.from) then
      problem = "was changed while another file was saved"
    elseif change.to then
      problem = write(change)
    else
      problem = remove(workspace, change, removed_formats)
    end
    if problem then
      return done, { M.name(workspace, change.path) .. " " .. problem }
    end
    done[#done + 1] = { path = change.path, steps = { change }, format = change.old_format }
  end
  return done, problems
end

---@param workspace pivi.Workspace
---@param done pivi.FileSteps[] as `run` gave it
---@param removed_formats table<string, pivi.FileFormat>
---@return string[] problems one for each file that stays as `run` left it
function M.take_back(workspace, done, removed_formats)
  local problems = {}
  for _, file in ipairs(steps.join(done, {})) do
    vim.list_extend(problems, (select(2, M.run(workspace, { files = { file }, removed_formats = removed_formats }))))
  end
  return problems
end

---Removes the folders that were made for these changes, where nothing is left in them.
---@param changes pivi.Checkpoint[] that were taken back, oldest first
function M.remove_folders(changes)
  for change in vim.iter(changes):rev() do
    local folder = vim.fs.dirname(change.path)
    local left = tonumber(change.folders) or 0
    while left > 0 and vim.uv.fs_rmdir(folder) do
      folder = vim.fs.dirname(folder)
      left = left - 1
    end
  end
end

return M
