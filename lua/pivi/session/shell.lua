-- The user's own shell command, which Pi runs and adds to the conversation.
local entries = require("pivi.session.conversation.entries")

local M = {}

-- As much as Pi keeps of the finished output.
local LIVE_BYTES = 50 * 1024

---@param draft string
---@return boolean # whether it is a command as in Pi's terminal: `!ls`, or `!!ls` to keep it from the model
function M.is_command(draft)
  return draft:find("^!!?%s*[^%s![]") ~= nil or draft:find("^!!?%s+%[") ~= nil
end

---@param session pivi.Session
---@param line string with its `!` or `!!`
---@return string? refusal
function M.run(session, line)
  if session.shell then
    return "a shell command is running; :Pi abort-bash stops it"
  elseif session:is_running() then
    return "no shell command during a run; :Pi abort stops it"
  end
  local marks, command = line:match("^(!!?)%s*(.*)$")
  local live = session.live
  local index = live.conversation:append(entries.shell(command))
  session.shell = index
  session.child:request(
    { type = "bash", command = command, excludeFromContext = marks == "!!" or nil },
    function(response)
      if response.exited then
        return
      end
      session.shell = nil
      if response.success then
        live.conversation.entries[index] = entries.shell(command, response.data)
      else
        session.prompt:give_back({ line })
        session:report_refusal(response)
      end
      live:close(index)
      session.follow:settle()
      session:changed()
    end
  )
end

---@param session pivi.Session
---@param delta string
function M.on_output(session, delta)
  local conversation = session.live.conversation
  local call = conversation.entries[session.shell]
  if call then
    local output = call.text .. delta
    if #output > LIVE_BYTES then
      output =
        output:sub(output:find("\n.", -LIVE_BYTES) or output:find("[^\128-\191]", -LIVE_BYTES) or 1):gsub("^\n", "")
    end
    call.text = output
    conversation:touch(session.shell)
  end
end

return M
