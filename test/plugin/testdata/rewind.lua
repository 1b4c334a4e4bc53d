-- Lets the plugin recover what the last Neovim left. Then rewinds one new project after another, each with the fault
-- one step later, until it is killed or has no step left. It reports in lines of JSON.
local order = vim.json.decode(vim.env.ORDER, { luanil = { object = true } })
local apply_plan = require("pivi.workspace.apply_plan")
local faults = dofile(order.faults)
local fit_plan = require("pivi.workspace.fit_plan")
local tasks = require("pivi.base.task")

local JOURNALS = vim.fn.stdpath("state") .. "/pivi/rewinds"
-- Journals wait here for the next Neovim, out of the reach of this one's recoveries.
local ASIDE = vim.env.HOME .. "/aside"

local function report(fields)
  io.write(vim.json.encode(fields), "\n")
  io.flush()
end

vim.notify = function(message)
  report({ message = message })
end

local function settle()
  local is_idle = false
  vim.schedule(function()
    is_idle = true
  end)
  assert(vim.wait(20000, function()
    return is_idle and not tasks.any_unfinished() and not require("pivi.base.scheduler").busy()
  end, 1))
  assert(not require("pivi").failures()[1], vim.inspect(require("pivi").failures()))
end

local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
end

local function state_of(node)
  return node and { kind = node.kind, mode = node.mode, bytes = vim.base64.decode(node.bytes or "") }
end

---@return pivi.FileSteps[] plan
local function make_project(root)
  local plan = {}
  vim.fn.mkdir(root, "p")
  for _, entry in ipairs(order.project) do
    local path = root .. "/" .. entry.path
    local from = state_of(entry.before)
    if entry.linked then
      assert(vim.uv.fs_link(root .. "/" .. entry.linked, path))
      from.shared = entry.parted
    elseif from and from.kind == "link" then
      assert(vim.uv.fs_symlink(from.bytes, path))
    elseif from then
      (from.kind == "folder" and vim.fn.mkdir or write)(path, from.bytes)
      assert(vim.uv.fs_chmod(path, from.mode))
    end
    if entry.loaded then
      vim.fn.bufload(vim.fn.bufadd(path))
    end
    if entry.typed then
      vim.fn.appendbufline(vim.fn.bufadd(path), "$", entry.typed)
    end
    if not entry.unplanned then
      plan[#plan + 1] = { path = path, steps = { { from = from, to = state_of(entry.after) } } }
    end
  end
  return plan
end

---The conversation has moved once its file has this entry.
local function move_conversation(file)
  local entry = { type = "custom", id = "b", customType = "pivi-move", data = { format = 1, from = "a" } }
  local fd = vim.uv.fs_open(file, "a", 0)
  return fd and vim.uv.fs_write(fd, vim.json.encode(entry) .. "\n") ~= nil
end

---@return {problem?: string, stuck?: string[]}
local function rewind(root, plan, arm)
  local file = root .. ".jsonl"
  write(file, '{"type":"session","version":3,"id":"s","cwd":"/"}\n{"type":"custom","id":"a","parentId":null}\n')
  local workspace = require("pivi.workspace").new(root, function()
    return root, file
  end)
  local changes, problems = fit_plan.changes(root, plan)
  assert(not problems[1], problems[1])
  if not order.in_recovery then
    arm()
  end
  local journal, problem, stuck = apply_plan.begin(workspace, changes, { file = file, last = "a", leaf = "a" })
  if journal and order.in_recovery then
    journal:leave()
    arm()
    require("pivi.app").recover()
    settle()
    return { problem = "cut off", stuck = vim.fn.glob(JOURNALS .. "/*", true, true) }
  elseif journal and move_conversation(file) then
    journal:close()
    return {}
  end
  return { problem = problem or "not moved", stuck = stuck or apply_plan.take_back(journal) }
end

---@return boolean # whether the fault came
local function run(step)
  local root = ("%s/%d"):format(order.projects, step)
  local has_begun = false
  local function begun(what)
    has_begun = true
    report({ step = step, what = what })
  end
  local outcome = rewind(root, make_project(root), function()
    faults.arm({ kind = order.fault, step = step, bytes = order.limit, begun = begun })
  end)
  faults.disarm()
  local buffers = vim.empty_dict()
  for _, buf in ipairs(require("pivi.workspace.buffers").all()) do
    local name = vim.api.nvim_buf_get_name(buf):sub(#root + 2)
    buffers[name] = { text = require("pivi.workspace.buffers").text(buf), modified = vim.bo[buf].modified }
    vim.api.nvim_buf_delete(buf, { force = true })
  end
  report({ step = step, lived = { problem = outcome.problem, stuck = (outcome.stuck or {})[1], buffers = buffers } })
  return has_begun
end

local function move_journals(from, to)
  for name in vim.fs.dir(from) do
    vim.fn.mkdir(to, "p")
    assert(vim.uv.fs_rename(from .. "/" .. name, to .. "/" .. name))
  end
end

local function main()
  vim.o.writebackup = false
  vim.o.fsync = false
  settle()
  report({ recovered = true, left = vim.fn.glob(JOURNALS .. "*", true, true)[1] })
  -- Loading writes to the cache of vim.loader, which is no step of a rewind.
  require("pivi.app")
  require("pivi.features.history.upkeep")
  local step = order.step
  vim.fn.mkdir(ASIDE, "p")
  while step and run(step) do
    move_journals(JOURNALS, ASIDE)
    step = step + 1
  end
  move_journals(ASIDE, JOURNALS)
end

local ok, failure = xpcall(main, debug.traceback)
io.write(ok and "" or failure)
vim.cmd(ok and "qall!" or "cquit!")
