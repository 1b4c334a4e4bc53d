-- Runs git from a thread of capture/thread.lua. A run that fails throws a `pivi.Refusal`.
local text = require("pivi.base.text")
local threads = require("pivi.workspace.capture.thread")

local M = {}

-- A killed git ends at once, unless its disk hangs.
local END_MS = 1000

---@alias pivi.Refusal {refusal: string, lasting?: boolean} why changes cannot be captured

---@type pivi.Refusal
M.ENDED = { refusal = "the session has ended", lasting = true }

---@class pivi.GitRun
---@field [integer] string its arguments
---@field cwd string
---@field env? table<string, string> all but PATH; with none, the user's own settings and repository count
---@field input? string[] each is sent with a NUL after it, unless `lines` is set
---@field lines? true
---@field may_fail? true its output is then empty
---@field plain_paths? true for `check-ignore`, which refuses literal paths. Only a colon at the start means anything to it.
---@field limit_ms? integer

---@type table<vim.SystemObj, string> by the git folder that each works in
local running = {}
local is_closed = false

---@param refusal string
---@param lasting? boolean trying again would cost too much
function M.refuse(refusal, lasting)
  local thrown = { refusal = refusal, lasting = lasting }
  error(thrown)
end

---@param run pivi.GitRun
---@return table<string, string>
local function environment(run)
  local env = {}
  for name, value in pairs(run.env or vim.uv.os_environ()) do
    env[name] = (run.env or not name:find("^GIT_") or name:find("^GIT_CONFIG")) and value or nil
  end
  env.PATH = vim.uv.os_getenv("PATH")
  env.LC_ALL = "C"
  env.GIT_LITERAL_PATHSPECS = not run.plain_paths and "1" or nil
  return env
end

---@param run pivi.GitRun
---@param ended fun(result: vim.SystemCompleted)
local function start(run, ended)
  local separator = run.lines and "\n" or "\0"
  local process
  local options = {
    cwd = run.cwd,
    env = environment(run),
    clear_env = true,
    timeout = run.limit_ms,
    stdin = run.input and table.concat(run.input, separator) .. separator,
  }
  local is_started
  -- A repository's own monitor is a command that its author chose, and it writes to `.git`.
  is_started, process = pcall(vim.system, { "git", "-c", "core.fsmonitor=", unpack(run) }, options, function(result)
    running[process] = nil
    ended(result)
  end)
  if is_started then
    running[process] = (run.env or {}).GIT_DIR or ""
  else
    threads.after(0, function()
      ended({ code = -1, signal = 0, stderr = tostring(process) })
    end)
  end
end

---@param run pivi.GitRun
---@param result vim.SystemCompleted
---@return string
local function output_of(run, result)
  if result.code == -1 then
    M.refuse(vim.uv.fs_stat(run.cwd) and "git could not be run" or "the project's folder is gone")
  elseif result.code == 124 and run.limit_ms then
    M.refuse(("listing the project took over %d s"):format(run.limit_ms / 1000), true)
  elseif (result.code ~= 0 or result.signal ~= 0) and not run.may_fail then
    M.refuse("git failed: " .. text.one_line((result.stderr or ""):match("[^\n]*"), 120))
  end
  return result.code == 0 and result.stdout or ""
end

---@param ... pivi.GitRun to run side by side
---@return string ... the output of each
function M.run(...)
  if is_closed then
    error(M.ENDED)
  end
  local runs = { ... }
  local results = {}
  threads.wait(function(go_on)
    for position, run in ipairs(runs) do
      start(run, function(result)
        results[position] = result
        if vim.tbl_count(results) == #runs then
          go_on()
        end
      end)
    end
  end)
  for position, run in ipairs(runs) do
    results[position] = output_of(run, results[position])
  end
  return unpack(results)
end

---@param output string of a run with -z
---@return string[]
function M.split(output)
  local items = {}
  for item in output:gmatch("(%Z*)%z") do
    items[#items + 1] = item
    if #items % 1000 == 0 then
      threads.pause()
    end
  end
  return items
end

---Ends the runs that work in a private git folder, which is about to be removed.
---@param folder string
function M.stop(folder)
  for process, own in pairs(running) do
    if own == folder then
      process:kill("sigkill")
    end
  end
end

---Ends every run, and refuses later ones. Late in its exit, Neovim dies of a write to a git that has gone.
function M.close()
  is_closed = true
  for process in pairs(running) do
    process:kill("sigkill")
  end
  vim.wait(END_MS, function()
    return next(running) == nil
  end, 1, true)
end

return M
