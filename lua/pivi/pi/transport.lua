-- One Pi child: its process, its requests and the records that it sends.
local failures = require("pivi.base.failures")
local framing = require("pivi.pi.framing")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")

local M = {}

local LOG_BYTES = 16 * 1024
local KILL_AFTER_MS = 3000
-- A process that Pi left behind can hold the pipes open for ever.
local PIPES_AFTER_EXIT_MS = 200
-- Waking for each delta costs both sides more than the delta does. The pipe holds this long a burst with ease.
local GATHER_MS = 2

---@class pivi.Response
---@field success boolean
---@field data? any
---@field error? string
---@field exited? true Pi ended before it answered

---@class pivi.Exit
---@field code integer
---@field signal integer
---@field reason? string why pivi ended the child itself

---@class pivi.SpawnOptions
---@field command string[]
---@field cwd string
---@field env? table<string, string> added to Neovim's own
---@field label string names the child in `failures()`
---@field on_record fun(record: table)
---@field on_exit fun(exit: pivi.Exit) not called after `stop`

---@class pivi.Child
---@field pid integer
---@field log string the end of stderr, and what was no record on stdout
---@field package options pivi.SpawnOptions
---@field package process uv.uv_process_t
---@field package pipes uv.uv_pipe_t[] stdin, stdout, stderr
---@field package open_outputs integer
---@field package timer uv.uv_timer_t
---@field package pause uv.uv_timer_t
---@field package framer pivi.Framer
---@field package reader pivi.Job
---@field package pending table<string, {name: string, handler: fun(response: pivi.Response)}>
---@field package requests integer
---@field package exit? pivi.Exit
---@field package reason? string
---@field package closed? true the process has ended and nothing more will be read
---@field package finished? true
---@field package after_stop? fun()[] set by `stop`
local Child = {}
Child.__index = Child

---@type table<pivi.Child, true>
local alive = {}

---@param handle uv.uv_handle_t
local function close(handle)
  if not handle:is_closing() then
    handle:close()
  end
end

---@package
---@param output string
function Child:add_to_log(output)
  self.log = text.tail(self.log .. output, LOG_BYTES)
end

---@private
---@param too_deep? boolean
function Child:refuse_record(too_deep)
  self.reason = "it sent a record " .. framing.excess(too_deep)
  self:terminate()
end

---An old Pi refuses a command that it does not know without naming the request.
---@private
---@param command any
---@return string? id
function Child:oldest_request(command)
  for id, request in vim.spairs(self.pending) do
    if request.name == ("%s response"):format(command) then
      return id
    end
  end
end

---@private
---@param line string
function Child:dispatch(line)
  local record, noise, too_deep = framing.parse(line)
  if too_deep then
    self:refuse_record(too_deep)
  end
  if noise then
    self:add_to_log(noise .. "\n")
  end
  if not record then
    return
  end
  local id = record.type == "response" and (record.id or self:oldest_request(record.command))
  local request = id and self.pending[id]
  if id and request then
    self.pending[id] = nil
    failures.protect(self.options.label, request.name, request.handler, record)
  else
    failures.protect(self.options.label, record.type, self.options.on_record, record)
  end
end

---@private
function Child:finish()
  self.finished = true
  local label = self.options.label
  if self.after_stop then
    for _, callback in ipairs(self.after_stop) do
      failures.protect(label, "stop", callback)
    end
    return
  end
  self.exit.reason = self.reason
  failures.protect(label, "exit", self.options.on_exit, self.exit)
end

---@private
function Child:fail_requests()
  local open = self.pending
  local label = self.options.label
  self.pending = {}
  for _, request in vim.spairs(open) do
    failures.protect(label, request.name, request.handler, { success = false, error = "Pi has ended", exited = true })
  end
end

---@package
---@param spent fun(): boolean
---@return boolean? more
function Child:read(spent)
  while not self.after_stop do
    local line = self.framer:next_line()
    if line == nil then
      break
    elseif line then
      self:dispatch(line)
    else
      self:refuse_record()
    end
    if spent() then
      return true
    end
  end
  if self.closed and not self.finished then
    self:finish()
  end
  if self.finished then
    self:fail_requests()
  end
end

---@package
function Child:release()
  vim.tbl_map(close, { self.process, self.timer, self.pause, unpack(self.pipes) })
  self.closed = true
  alive[self] = nil
  self.reader:request()
end

---@package
---@param pipe uv.uv_pipe_t
---@param on_chunk fun(chunk: string): boolean? true to let more gather before the next read
function Child:listen(pipe, on_chunk)
  pipe:read_start(function(_, chunk)
    if not chunk then
      close(pipe)
      self.open_outputs = self.open_outputs - 1
      if self.exit and self.open_outputs == 0 then
        self:release()
      end
    elseif on_chunk(chunk) then
      pipe:read_stop()
      self.pause:start(GATHER_MS, 0, function()
        self:listen(pipe, on_chunk)
      end)
    end
  end)
end

---@private
function Child:terminate()
  if self.exit or self.pipes[1]:is_closing() then
    return
  end
  -- Pi notices the end of its input only once it has started.
  close(self.pipes[1])
  self.process:kill("sigterm")
  self.timer:start(KILL_AFTER_MS, 0, function()
    self.process:kill("sigkill")
  end)
end

---Writes a record that gets no response.
---@param record table
function Child:send(record)
  if not self.pipes[1]:is_closing() then
    self.pipes[1]:write(vim.json.encode(record) .. "\n")
  end
end

---@param command table
---@param handler? fun(response: pivi.Response) called once; with no answer, when the process is gone
---@return string id
function Child:request(command, handler)
  self.requests = self.requests + 1
  local id = ("pivi-%06d"):format(self.requests)
  self.pending[id] = { name = command.type .. " response", handler = handler or function() end }
  self:send(vim.tbl_extend("force", command, { id = id }))
  if self.finished then
    self.reader:request()
  end
  return id
end

---Ends the child. Nothing that it sends from now on is read.
---@param callback? fun() called once the process is gone
---@return nil
function Child:stop(callback)
  if self.finished then
    return (callback or function() end)()
  end
  self.after_stop = self.after_stop or { scheduler.expect() }
  self.after_stop[#self.after_stop + 1] = callback
  self:terminate()
end

---@param extra? table<string, string>
---@return string[]
local function environment(extra)
  local list = {}
  for name, value in pairs(vim.tbl_extend("force", vim.uv.os_environ(), extra or {})) do
    list[#list + 1] = name .. "=" .. value
  end
  return list
end

---Uses vim.uv, since vim.system reports an exit only when every holder of the pipes has closed them.
---@param options pivi.SpawnOptions
---@return pivi.Child? child
---@return string? error the system's name for it, such as ENOENT
function M.spawn(options)
  -- Left to itself, libuv gives the child a socket, through which a stream of deltas is slower than through a pipe.
  local output, _, no_pipe = vim.uv.pipe({ nonblock = true }, { nonblock = false })
  if not output then
    return nil, no_pipe
  end
  local self = setmetatable({ options = options, log = "", pending = {}, requests = 0, open_outputs = 2 }, Child)
  self.pipes = { assert(vim.uv.new_pipe()), assert(vim.uv.new_pipe()), assert(vim.uv.new_pipe()) }
  self.pipes[2]:open(output.read)
  local settings = {
    args = vim.list_slice(options.command, 2),
    cwd = options.cwd,
    env = environment(options.env),
    stdio = { self.pipes[1], output.write, self.pipes[3] },
  }
  local process, pid, problem = vim.uv.spawn(options.command[1], settings, function(code, signal)
    self.exit = { code = code, signal = signal }
    self.timer:start(self.open_outputs == 0 and 0 or PIPES_AFTER_EXIT_MS, 0, function()
      self:release()
    end)
  end)
  vim.uv.fs_close(output.write)
  if not process then
    vim.tbl_map(close, self.pipes)
    return nil, problem
  end
  self.process = process
  self.pid = pid --[[@as integer]]
  self.timer = assert(vim.uv.new_timer())
  self.pause = assert(vim.uv.new_timer())
  self.framer = framing.new()
  self.reader = scheduler.job(options.label, "read", function(spent)
    return self:read(spent)
  end)
  alive[self] = true
  self:listen(self.pipes[2], function(chunk)
    if self.after_stop then
      return
    end
    self.framer:push(chunk)
    if next(self.pending) or not framing.is_among_deltas(chunk) then
      self.reader:request()
    else
      self.reader:request_paced()
      return true
    end
  end)
  self:listen(self.pipes[3], function(chunk)
    self:add_to_log(chunk)
  end)
  return self
end

---@return boolean
function M.any_alive()
  return next(alive) ~= nil
end

---Ends every child that is left.
---@param callback fun() called when they are gone
function M.after_last_exit(callback)
  local left = vim.tbl_count(alive)
  for child in pairs(alive) do
    child:stop(function()
      left = left - 1
      if left == 0 then
        callback()
      end
    end)
  end
end

---Ends every child and waits for it, as Neovim leaves.
function M.stop_all()
  for child in pairs(alive) do
    child:stop()
  end
  vim.wait(KILL_AFTER_MS + PIPES_AFTER_EXIT_MS * 2, function()
    return next(alive) == nil
  end, 2, true)
end

return M
