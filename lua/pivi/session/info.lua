-- What Pi last said of a session. It is asked for what no record reports, so that all else can read it from here.
local events = require("pivi.session.events")
local paths = require("pivi.base.paths")

local M = {}

---@class pivi.Info
---@field id? string
---@field file? string
---@field name? string
---@field model? {provider: string, id: string, input: string[]}
---@field thinking? string
---@field retry? string
---@field steering string[] in Pi's own queue
---@field follow_up string[] the same
---@field stats table
---@field commands {name: string, description?: string, source: string}[]
---@field models {provider: string, id: string}[]
---@field asked? pivi.Target what the child was started with, until it is ready
---@field private session pivi.Session
local Info = {}
Info.__index = Info

---@param session pivi.Session
---@return pivi.Info
function M.new(session)
  return setmetatable(
    { session = session, steering = {}, follow_up = {}, stats = {}, commands = {}, models = {} },
    Info
  )
end

---@type table<string, fun(info: pivi.Info, record: table)>
local READERS = {
  queue_update = function(info, record)
    info.steering = record.steering
    info.follow_up = record.followUp
  end,
  session_info_changed = function(info, record)
    info.name = record.name
  end,
  thinking_level_changed = function(info, record)
    info.thinking = record.level
  end,
  auto_retry_start = function(info, record)
    info.retry = ("%s/%s"):format(record.attempt, record.maxAttempts)
  end,
  auto_retry_end = function(info)
    info:forget_retry()
  end,
}

---@param record table
---@return boolean # whether it told something
function Info:read(record)
  local reader = READERS[record.type]
  if reader then
    reader(self, record)
  end
  return reader ~= nil
end

---@param target? pivi.Target what the next child is asked for; none once it has answered
function Info:expect(target)
  self.asked = target
  self.name = target and target.name or self.name
end

---Says which session it is, before Pi does.
---@param id? string
---@param file? string
function Info:identify(id, file)
  self.id = id
  self.file = file
end

---Until Pi names a new session, a restart or a descriptor must not mean the old one.
function Info:forget_identity()
  self:identify(nil, nil)
  self.name = nil
end

---After a failed start: the model that a restart asked for may be what Pi refuses.
function Info:forget_model()
  self.model = nil
  self.asked = nil
end

function Info:forget_retry()
  self.retry = nil
end

function Info:forget_queue()
  self.steering = {}
  self.follow_up = {}
end

function Info:refresh_usage()
  self.session:request({ type = "get_session_stats" }, function(stats)
    self.stats = stats
  end)
end

---@param callback? fun()
function Info:refresh(callback)
  local session = self.session
  self:refresh_usage()
  session:request({ type = "get_state" }, function(data)
    -- In a session folder that was given as a relative path, a new session's file is relative too.
    self:identify(data.sessionId, data.sessionFile and paths.resolve(data.sessionFile, session.workspace.root))
    self.name = data.sessionName
    self.model = data.model
    self.thinking = data.thinkingLevel
    -- An extension can switch to any session.
    local refusal = session.claim:hold(self.file)
    if refusal then
      session:refuse(refusal)
    elseif callback then
      callback()
    end
  end)
end

---@param callback? fun()
function Info:refresh_models(callback)
  self.session:request({ type = "get_available_models" }, function(data)
    self.models = vim.tbl_map(function(model)
      return { provider = model.provider, id = model.id }
    end, data.models)
    if callback then
      callback()
    end
  end)
end

function Info:refresh_commands()
  self.session:request({ type = "get_commands" }, function(data)
    self.commands = data.commands
    events.emit("commands", self.session)
  end)
end

---@param wanted {provider: string, id: string}
function Info:choose_model(wanted)
  self.session:request_first({ type = "set_model", provider = wanted.provider, modelId = wanted.id }, function(model)
    self.model = model
    self:refresh()
  end)
end

return M
