-- Takes files through steps: all of the files or none, by way of their buffers, around what the user has changed.
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local merge = require("pivi.rewind.merge")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.paths")
local record = require("pivi.rewind.record")
local save = require("pivi.workspace.save")
local steps = require("pivi.rewind.steps")
local text = require("pivi.text")

local M = {}

local FORM_OPTIONS = { "fileformat", "fileencoding", "bomb" }
local PLAIN_MODE = tonumber("644", 8)
local LINE_ENDS = { unix = true, dos = true, mac = true }

---@class pivi.Plan: pivi.Step
---@field path string
---@field buf? integer

---A file that Pi created keeps its line ends and byte-order mark in its text, until Neovim reads it anew.
---@param content? string
---@param form table a buffer's options, or a pivi.Form
---@return string?
local function in_form(content, form)
  content = content and form.fileformat == "dos" and content:gsub("\r\n", "\n") or content
  return content and form.bomb and content:gsub("^\239\187\191", "") or content
end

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
  local buf, problem = buffers.find(path), nil
  if not vim.uv.fs_stat(path) then
    return buf and vim.bo[buf].modified and buf or nil
  end
  buf, problem = buffers.load(path)
  if buf and disk.refresh(buf) then
    return nil, "has unsaved text, and has changed on disk too"
  end
  return buf, problem or buffers.too_large(buffers.size(buf --[[@as integer]]))
end

---@param file pivi.FileSteps
---@param form? pivi.Form
---@return pivi.Plan? plan none if the file is right as it is
---@return string? problem to follow the file's name
local function plan_for(file, form)
  local buf, problem = open(file.path)
  if problem then
    return nil, " " .. problem
  end
  local from, options = buf and buffers.text(buf), buf and vim.bo[buf] or form or {}
  local to = from
  -- The user may have gone all the way already, as with `git restore`.
  for _, step in ipairs(from ~= in_form(file.steps[#file.steps].to, options) and file.steps or {}) do
    to, problem = take_step(in_form(step.from, options), in_form(step.to, options), to)
    if problem then
      return nil, problem
    end
  end
  if to == from then
    return nil
  end
  problem = buf and save.obstacle(buf, to or "")
  return { path = file.path, buf = buf, from = from, to = to }, problem and " " .. problem
end

---@param buf integer
---@param form pivi.Form
local function give_form(buf, form)
  for _, option in ipairs(LINE_ENDS[form.fileformat] and FORM_OPTIONS or {}) do
    vim.bo[buf][option] = form[option]
  end
end

---@param session pivi.Session
---@param plan pivi.Plan
---@param forms table<string, pivi.Form>
---@return string? problem
local function remove(session, plan, forms)
  local buf = plan.buf --[[@as integer]]
  local form = { mode = (vim.uv.fs_stat(plan.path) or {}).mode or PLAIN_MODE }
  for _, option in ipairs(FORM_OPTIONS) do
    form[option] = vim.bo[buf][option]
  end
  local _, _, code = vim.uv.fs_unlink(plan.path)
  if code and code ~= "ENOENT" then
    return ("could not be removed (%s)"):format(code)
  end
  forms[plan.path] = form
  record.add_form(session, plan.path, form)
  -- Read anew, the buffer is that of a new file, and `u` has its text. A template for new files must not fill it.
  vim.api.nvim_buf_call(buf, function()
    local ignored, filetype = vim.o.eventignore, vim.bo.filetype
    vim.opt.eventignore:append("BufNewFile")
    pcall(vim.api.nvim_command, "silent keepalt keepjumps edit!")
    vim.o.eventignore = ignored
    pcall(vim.api.nvim_set_option_value, "filetype", filetype, { buf = buf })
  end)
  give_form(buf, form)
  vim.b[buf].pivi_new, vim.bo[buf].modified, vim.bo[buf].buflisted = true, false, vim.fn.win_findbuf(buf)[1] ~= nil
end

---@param plan pivi.Plan
---@param form? pivi.Form
---@return string? problem
local function write(plan, form)
  local buf, problem = buffers.load(plan.path, true)
  if not buf then
    return problem
  end
  form = not plan.from and form or nil
  if form then
    give_form(buf, form)
  end
  local old, new = buffers.text(buf), plan.to --[[@as string]]
  problem = save.obstacle(buf, new) or select(2, save.apply(buf, old, new, patch.hunks(old, new)))
  if not problem then
    -- Save hooks may have had their say.
    plan.to = buffers.text(buf)
  end
  if form and not problem then
    vim.uv.fs_chmod(plan.path, form.mode)
    -- Neovim would warn of the new mode.
    disk.refresh(buf)
  end
  return problem
end

---@param session pivi.Session
---@param path string
---@return string
function M.name(session, path)
  return text.one_line(paths.shorten(path, vim.uv.fs_realpath(session.cwd) or session.cwd), 500)
end

---@param session pivi.Session
---@param files pivi.FileSteps[]
---@param forms table<string, pivi.Form>
---@return pivi.FileSteps[] done one step for each file that was changed; to be given to `take_back` if there are problems
---@return string[] problems
---@return string[] untouched the paths of the files that were right as they were
function M.run(session, files, forms)
  local plans, done, problems, untouched = {}, {}, {}, {}
  for _, file in ipairs(files) do
    local plan, problem = plan_for(file, forms[file.path])
    plans[#plans + 1], problems[#problems + 1] = plan, problem and M.name(session, file.path) .. problem
    untouched[#untouched + 1] = not plan and file.path or nil
  end
  for _, plan in ipairs(problems[1] and {} or plans) do
    local problem
    if plan.buf and not (vim.api.nvim_buf_is_loaded(plan.buf) and buffers.text(plan.buf) == plan.from) then
      problem = "was changed while another file was saved"
    elseif plan.to then
      problem = write(plan, forms[plan.path])
    else
      problem = remove(session, plan, forms)
    end
    if problem then
      return done, { M.name(session, plan.path) .. " " .. problem }, untouched
    end
    done[#done + 1] = { path = plan.path, steps = { plan } }
  end
  return done, problems, untouched
end

---@param session pivi.Session
---@param done pivi.FileSteps[] as `run` gave it
---@param forms table<string, pivi.Form>
---@return string[] problems one for each file that stays as `run` left it
function M.take_back(session, done, forms)
  local problems = {}
  for _, file in ipairs(steps.join(done, {})) do
    vim.list_extend(problems, (select(2, M.run(session, { file }, forms))))
  end
  return problems
end

return M
