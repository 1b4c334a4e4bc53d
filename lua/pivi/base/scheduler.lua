-- Runs all background work in short slices, at moments when the editor allows changes.
local completion = require("pivi.base.completion")
local failures = require("pivi.base.failures")

local M = {}

local SLICE_MS = 4
local FRAME_MS = 12
-- A frame cannot be cut short, so past this point of a slice it waits for the next.
local LATE_MS = 1
-- A throttled job takes at most this share of the time.
local THROTTLED_SHARE = 0.05
local LONGEST_FRAME_MS = 2000

---A piece of work. It returns true to be called again, and should do so soon after `spent()` turns true.
---@alias pivi.Work fun(spent: fun(): boolean): boolean?

---@class pivi.Job
---@field private owner string
---@field private name string
---@field private work pivi.Work
---@field package due? number when it may run, if it is wanted
---@field package cancelled? boolean since its last run began
---@field package listed boolean
---@field package next_frame number
---@field throttled? boolean it only draws, so its frames get rarer as they get dearer
local Job = {}
Job.__index = Job

---@type pivi.Job[]
local queue = {}
local timer = assert(vim.uv.new_timer())
local running = false
local waiting_for_unlock = false
local in_flight = 0
local held = false
---What `outside` had to put off while all work was held, in its order.
---@type fun()[]
local put_off = {}

---@return number milliseconds
local function now()
  return vim.uv.hrtime() / 1e6
end

---Gives a function that turns true when one slice of time has passed.
---@return fun(): boolean
function M.stopwatch()
  local deadline = now() + SLICE_MS
  return function()
    return now() >= deadline
  end
end

---@return boolean # whether the editor refuses changes just now
function M.locked()
  if vim.fn.getcmdwintype() ~= "" then
    return true
  end
  -- Nothing reports textlock, but the API checks it before it looks at the buffer number.
  local _, refusal = pcall(vim.api.nvim_buf_set_lines, -1, 0, 0, false, {})
  return tostring(refusal):find("E565", 1, true) ~= nil
end

---An operator keeps its start as a line number, so a change above it would turn it on other text.
---@return boolean
local function amid_operator()
  local mode = vim.api.nvim_get_mode().mode
  local block_insert = mode:find("^i") and vim.v.operator:find("^[IA]$")
  return (mode:find("^no") or mode:find("^c") or block_insert) ~= nil and vim.fn.state("o") ~= ""
end

---@return boolean
local function must_wait()
  return M.locked() or amid_operator()
end

---@type fun()
local run_slice

local function arm()
  if running or waiting_for_unlock then
    return
  end
  local earliest = math.huge
  for _, job in ipairs(queue) do
    earliest = math.min(earliest, job.due or 0)
  end
  if earliest < math.huge then
    -- A timer, since a chain of vim.schedule calls would keep the screen from being drawn.
    timer:start(math.max(0, math.ceil(earliest - now())), 0, run_slice)
  end
end

local function wait_for_unlock()
  waiting_for_unlock = true
  -- Either event alone can fail to come: SafeState while keys are pending, CmdwinLeave under :noautocmd.
  vim.api.nvim_create_autocmd({ "CmdwinLeave", "SafeState" }, {
    callback = function(event)
      if event.event == "CmdwinLeave" or not must_wait() then
        vim.api.nvim_del_autocmd(event.id)
        waiting_for_unlock = false
        arm()
      end
    end,
  })
end

run_slice = vim.schedule_wrap(function()
  if running or waiting_for_unlock or held then
    return
  end
  if must_wait() then
    return wait_for_unlock()
  end
  running = true
  local begun = now()
  local spent = M.stopwatch()
  local check_completion = completion.watch()
  local skipped = 0
  local users_error = vim.v.errmsg
  while skipped < #queue and not spent() do
    local job = table.remove(queue, 1)
    if job.due and job.due > now() then
      queue[#queue + 1] = job
      skipped = skipped + 1
    elseif job.throttled and now() > begun + LATE_MS then
      table.insert(queue, 1, job)
      break
    else
      job.listed = false
      skipped = 0
      job:run(spent)
    end
  end
  failures.protect("editor", "completion", check_completion)
  -- A `silent!` in a syntax file or a hook that pivi set off is no error of the user's.
  vim.v.errmsg = users_error
  running = false
  arm()
end)

---@package
---@param spent fun(): boolean
function Job:run(spent)
  if not self.due then
    return
  end
  local begun = now()
  self.due = nil
  self.cancelled = false
  local more = failures.protect(self.owner, self.name, self.work, spent)
  local frame = self.throttled and math.min((now() - begun) / THROTTLED_SHARE, LONGEST_FRAME_MS) or 0
  self.next_frame = begun + math.max(frame, FRAME_MS)
  if more and not self.cancelled then
    self:request()
  end
end

---@private
---@param due number
function Job:want(due)
  if self.due and self.due <= due then
    return
  end
  self.due = due
  if not self.listed then
    self.listed = true
    queue[#queue + 1] = self
  end
  arm()
end

---Asks for one run. Requests that come before it are joined. Safe in a fast callback.
function Job:request()
  self:want(0)
end

---Like `request`, but at most once a frame: for work that a stream of deltas causes.
function Job:request_paced()
  self:want(self.next_frame)
end

function Job:cancel()
  self.due = nil
  self.cancelled = true
end

---@param owner string the child that a failure is put down to
---@param name string
---@param work pivi.Work
---@return pivi.Job
function M.job(owner, name, work)
  return setmetatable({ owner = owner, name = name, work = work, listed = false, next_frame = 0 }, Job)
end

---Counts something that pivi waits for, such as a child's exit, until the result is called.
---@return fun()
function M.expect()
  local open = true
  in_flight = in_flight + 1
  return function()
    if open then
      open = false
      in_flight = in_flight - 1
    end
  end
end

local function catch_up()
  if held or not put_off[1] then
    return
  end
  local action = table.remove(put_off, 1)
  -- Beforehand, since the action may wait for the user or fail.
  vim.schedule(catch_up)
  action()
end

---Runs what may wait for the user, such as a picker, outside any slice so that drawing goes on.
---@param action fun()
function M.outside(action)
  local arrived = M.expect()
  local function run()
    arrived()
    action()
  end
  vim.schedule(function()
    if held or put_off[1] then
      put_off[#put_off + 1] = run
    else
      run()
    end
  end)
end

---Holds all jobs and `outside` actions back during a short one in which Neovim may run callbacks.
---@param action fun()
function M.alone(action)
  held = true
  local ok, problem = pcall(action)
  held = false
  arm()
  if put_off[1] then
    vim.schedule(catch_up)
  end
  if not ok then
    error(problem, 0)
  end
end

---Whether pivi still has work that needs nothing from Pi or the user.
---@return boolean
function M.busy()
  return in_flight > 0 or (#queue > 0 and not waiting_for_unlock and not running)
end

---Frees the timer, before the module is loaded anew.
function M.close()
  queue = {}
  running = true
  timer:close()
  run_slice = function() end
end

return M
