-- One connection to the bridge: its token, its calls and their deadlines.
local clock = require("pivi.base.clock")
local failures = require("pivi.base.failures")
local framing = require("pivi.pi.framing")
local json = require("pivi.base.json")
local notify = require("pivi.base.notify")
local scheduler = require("pivi.base.scheduler")

local M = {}

-- Until it has shown a token, a peer gets little room. It has no time limit: a Pi that is starting can be slow.
local MAX_GREETING_BYTES = 1024

---@class pivi.Caller with the fields of its grant's context
---@field read_only boolean its agent is
---@field left_ms number until the call's deadline
---@field reply fun(result: any, refusal?: string) for an operation that answers later
---@field cancelled fun(): boolean whether nobody waits for an answer any more
---@field on_cancel fun(action: fun()) for one that answers later; the action may run in a fast callback

---@class pivi.Operation
---@field run fun(args: table, caller: pivi.Caller): any, string? a result, or nil and a refusal; neither to reply later
---@field reads_only? true it changes no text and no window, so it need not wait out a locked editor
---@field at_once? true it runs in the socket's fast callback, so that a prompt in the editor does not hold it up
---@field takes_time? true its deadline is only for its start
---@field for_read_only? true a read-only agent may call it

---@class pivi.Grant what a token allows
---@field label string names the child in `failures()`
---@field read_only boolean
---@field context table
---@field operations table<any, pivi.Operation>
---@field connection? pivi.Connection a token opens one

---@class pivi.BridgeCall
---@field id integer
---@field operation string
---@field args table
---@field deadline? number milliseconds since 1970
---@field on_cancel? fun()

---@class pivi.Connection
---@field package pipe uv.uv_pipe_t
---@field package claim fun(token: any, connection: pivi.Connection): pivi.Grant?
---@field package framer pivi.Framer
---@field package received integer
---@field package open table<integer, pivi.BridgeCall> neither answered nor cancelled
---@field package changes pivi.BridgeCall[] calls that wait until the editor may be changed
---@field package asked table<integer, fun(result: any, problem?: string)> the editor's own requests, by number
---@field package requests integer
---@field private changing? pivi.Job
---@field private grant? pivi.Grant
local Connection = {}
Connection.__index = Connection

---@type table<pivi.Connection, true>
local connections = {}

---@package
---@param id any
function Connection:cancel(id)
  local call = self.open[id]
  self.open[id] = nil
  if call and type(call.on_cancel) == "function" then
    call.on_cancel()
  end
end

---Nothing that the peer asked for runs after this.
function Connection:close()
  if connections[self] then
    connections[self] = nil
    for id in pairs(self.open) do
      self:cancel(id)
    end
    self.pipe:close()
  end
end

---@param name string
---@param args table
---@param on_answer fun(result: any, problem?: string)
---@return boolean sent
function Connection:ask(name, args, on_answer)
  if connections[self] then
    self.requests = self.requests + 1
    self.asked[self.requests] = on_answer
    self.pipe:write({ vim.json.encode({ request = self.requests, name = name, args = args }), "\n" })
  end
  return connections[self] == true
end

---@private
function Connection:turn_away()
  self.pipe:try_write('{"error":"This socket needs a token from pivi."}\n')
  self:close()
end

---@private
---@param call pivi.BridgeCall
---@param result any
---@param refusal? string
function Connection:answer(call, result, refusal)
  if self.open[call.id] then
    self.open[call.id] = nil
    self.pipe:write({ vim.json.encode({ id = call.id, result = result, error = refusal }), "\n" })
  end
end

---@private
---@param call pivi.BridgeCall
function Connection:run(call)
  local left = (call.deadline or math.huge) - clock.now()
  if not self.open[call.id] or left <= 0 then
    return
  end
  local operation = self.grant.operations[call.operation]
  if operation.takes_time or not (operation.reads_only or operation.at_once) then
    -- A hook may take past the deadline, and only the real result is then true.
    self.pipe:write({ vim.json.encode({ id = call.id, begun = true }), "\n" })
  end
  local finished = failures.protect(self.grant.label, "bridge " .. call.operation, function()
    local function reply(result, refusal)
      self:answer(call, result, refusal)
    end
    local function cancelled()
      return not self.open[call.id]
    end
    local function on_cancel(action)
      call.on_cancel = action
      if cancelled() then
        action()
      end
    end
    local caller = vim.tbl_extend("error", self.grant.context, {
      read_only = self.grant.read_only,
      left_ms = left,
      reply = reply,
      cancelled = cancelled,
      on_cancel = on_cancel,
    })
    local result, refusal = operation.run(call.args, caller)
    if result ~= nil or refusal then
      reply(result, refusal)
    end
    return true
  end)
  if not finished then
    self:answer(call, nil, "pivi failed inside the editor. The user can see why with :checkhealth pivi.")
  end
end

---@private
---@param call pivi.BridgeCall
function Connection:accept(call)
  local operation = self.grant.operations[call.operation]
  self.open[call.id] = call
  if not operation or type(call.args) ~= "table" or type(call.deadline or 0) ~= "number" then
    self:answer(call, nil, "The editor does not know this call.")
  elseif self.grant.read_only and not operation.for_read_only then
    self:answer(call, nil, ("The %s agent is read-only."):format(self.grant.label))
  elseif operation.at_once then
    self:run(call)
  elseif operation.reads_only then
    scheduler.outside(function()
      self:run(call)
    end)
  else
    self.changes[#self.changes + 1] = call
    self.changing:request()
  end
end

---@private
---@param message any
function Connection:greet(message)
  self.grant = self.claim(type(message) == "table" and message.token or false, self)
  if not self.grant then
    self:turn_away()
    return
  end
  self.changing = scheduler.job(self.grant.label, "bridge", function()
    self:run(table.remove(self.changes, 1))
    return #self.changes > 0
  end)
end

---Runs in a fast callback, so a cancellation overtakes the call that still waits for the editor.
---@package
---@param chunk string
function Connection:receive(chunk)
  self.framer:push(chunk)
  self.received = self.received + #chunk
  while connections[self] do
    local line = self.framer:next_line()
    if line == nil then
      break
    end
    local message, too_deep = json.decode(line or "")
    if not self.grant then
      self:greet(message)
    elseif too_deep or not line then
      notify.warn("dropped a bridge message " .. framing.excess(too_deep))
    elseif type(message) == "table" and message.cancel then
      self:cancel(message.cancel)
    elseif type(message) == "table" and self.asked[message.answer] then
      self.asked[message.answer](message.result, message.error)
      self.asked[message.answer] = nil
    elseif type(message) == "table" and type(message.id) == "number" then
      self:accept(message)
    end
  end
  if connections[self] and not self.grant and self.received > MAX_GREETING_BYTES then
    self:turn_away()
  end
end

---@param pipe uv.uv_pipe_t
---@param claim fun(token: any, connection: pivi.Connection): pivi.Grant?
function M.serve(pipe, claim)
  local self = setmetatable({ pipe = pipe, claim = claim, received = 0, open = {}, changes = {} }, Connection)
  self.framer = framing.new()
  self.asked = {}
  self.requests = 0
  connections[self] = true
  pipe:read_start(function(_, chunk)
    if chunk then
      self:receive(chunk)
    else
      self:close()
    end
  end)
end

function M.close_all()
  for connection in pairs(connections) do
    connection:close()
  end
end

return M
