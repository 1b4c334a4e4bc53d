-- Watches calls as the companion does, in a project of the test's own, which becomes the current folder.
local apply_plan = require("pivi.workspace.apply_plan")
local capture = require("pivi.workspace.capture")
local checkpoints = require("pivi.workspace.checkpoints")
local clock = require("pivi.base.clock")
local findings = require("pivi.workspace.capture.findings")
local fit_plan = require("pivi.workspace.fit_plan")
local spec = require("support.spec")
local workspaces = require("pivi.workspace")

local M = {}

local Agent = {}
Agent.__index = Agent

local count = 0

function M.shell(command)
  local result = vim.system({ "sh", "-ec", command }):wait()
  assert(result.code == 0, command .. ": " .. result.stderr)
  return result.stdout
end

---Makes the project with a shell command, in which `commit` commits all.
function M.project(command)
  vim.fn.mkdir("project")
  vim.fn.chdir("project")
  require("pivi.app")
  M.shell("commit() { git add -A; git -c user.name=a -c user.email=a@example.com commit -qm a; }\n" .. command)
end

---A file system's clock is coarse, so a file of this very moment counts as a call's own.
function M.let_files_age()
  local now = clock.now()
  spec.wait_until(function()
    return clock.now() > now + findings.CLOCK_LAG_MS
  end, "the files' age to show")
end

function M.agent(root)
  local id = tostring(vim.uv.hrtime())
  local workspace = workspaces.new(vim.fs.normalize(vim.fn.getcwd() .. "/" .. (root or "")), function()
    return id, "/sessions/" .. id
  end)
  return setmetatable({ workspace = workspace }, Agent)
end

function Agent:ask(operation, args)
  local answer
  local at_once = operation(args, {
    workspace = self.workspace,
    on_cancel = function() end,
    reply = function(result)
      answer = answer or { result }
    end,
  })
  answer = at_once ~= nil and { at_once } or answer
  spec.wait_until(function()
    return answer
  end, "the editor's answer")
  return answer[1]
end

function Agent:begin(hint, more)
  count = count + 1
  local args = vim.tbl_extend("force", { call = "call " .. count, hint = hint or "", edited = {} }, more or {})
  self:ask(capture.begin, args)
  return args.call
end

---Gives such as { "changed a", "created b", "not covered: why" }.
function Agent:finish(call)
  local outcome = self:ask(capture.finish, { call = call })
  local summary = (self:ask(capture.report, { call = call }) or outcome).summary
  self:ask(function(_, caller)
    capture.after_recording(self.workspace, caller.reply)
  end)
  local words = vim.tbl_map(function(file)
    return file.how .. " " .. file.path
  end, summary.files or {})
  for _, gap in ipairs(summary.gaps or {}) do
    table.insert(words, "not covered: " .. gap)
  end
  return words
end

function Agent:run(command, more)
  local call = self:begin(command, more)
  M.shell(command)
  return self:finish(call)
end

---Takes back all of its calls, and gives the problems.
function Agent:rewind()
  local function pause() end
  local recorded = {}
  for _, changes in pairs(checkpoints.read(self.workspace, pause).calls) do
    vim.list_extend(recorded, changes)
  end
  table.sort(recorded, checkpoints.is_earlier)
  local changes, problems = fit_plan.changes(self.workspace.root, checkpoints.plan(recorded, {}, pause))
  return problems[1] and problems or { apply_plan.run(self.workspace, changes) }
end

---Every path below a folder, with its mode and what it holds.
function M.tree(folder, with_git)
  local tree = {}
  local function is_entered(name)
    return with_git or vim.fs.basename(name) ~= ".git"
  end
  for name in vim.fs.dir(folder or ".", { depth = 20, skip = is_entered }) do
    local path = (folder or ".") .. "/" .. name
    local stat = vim.uv.fs_lstat(path)
    local content = stat.type == "file" and require("support.files").read(path) or vim.uv.fs_readlink(path) or ""
    tree[name] = ("%o %s%s"):format(stat.mode, content, with_git and vim.inspect({ stat.mtime, stat.ctime }) or "")
  end
  return tree
end

return M
