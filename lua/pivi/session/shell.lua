-- The user's own shell command, which Pi runs and adds to the conversation.
local entries = require("pivi.session.conversation.entries")
local events = require("pivi.session.events")

local M = {}

-- As much as Pi keeps of the finished output.
local LIVE_BYTES = 50 * 1024

---@class pivi.Shell
---@field private session pivi.Session
---@field private index? integer the entry of the command that runs
local Shell = {}
Shell.__index = Shell

---@param draft string
---@return boolean # whether it is a command as in Pi's terminal: `!ls`, or `!!ls` to keep it from the model
function M.is_command(draft)
  return draft:find("^!!?%s*[^%s![]") ~= nil or draft:find("^!!?%s+%[") ~= nil
end

---@param session pivi.Session
---@return pivi.Shell
function M.new(session)
  return setmetatable({ session = session }, Shell)
end

---@param line string with its `!` or `!!`
function Shell:run(line)
  local session = self.session
  local live = session.live
  local marks, command = line:match("^(!!?)%s*(.*)$")
  local index = live.conversation:append(entries.shell(command))
  local finish = session:begin("in_shell")
  self.index = index
  local request = { type = "bash", command = command, excludeFromContext = marks == "!!" or nil }
  session.child:request(request, function(response)
    if response.exited then
      return
    end
    self.index = nil
    finish()
    if response.success then
      live.conversation.entries[index] = entries.shell(command, response.data)
    else
      session.draft:give_back({ line })
      session:report_refusal(response)
    end
    live:close(index)
    events.emit("settled", session)
    session:changed()
  end)
end

---@param delta string
function Shell:on_output(delta)
  local conversation = self.session.live.conversation
  local call = conversation.entries[self.index]
  if call then
    local output = call.text .. delta
    if #output > LIVE_BYTES then
      output =
        output:sub(output:find("\n.", -LIVE_BYTES) or output:find("[^\128-\191]", -LIVE_BYTES) or 1):gsub("^\n", "")
    end
    call.text = output
    conversation:touch(self.index)
  end
end

function Shell:abort()
  if self.index then
    self.session:request({ type = "abort_bash" })
  end
end

---Closes the entry of a command whose Pi has gone.
function Shell:abandon()
  if self.index then
    self.session.live:close(self.index)
    self.index = nil
  end
end

return M
