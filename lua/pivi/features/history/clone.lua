-- Goes on in a copy of the session's branch. The record of changes is copied too, so that both can be rewound.
local capture = require("pivi.workspace.capture")
local lifecycle = require("pivi.session.lifecycle")
local notify = require("pivi.base.notify")
local store = require("pivi.workspace.checkpoints.store")
local tasks = require("pivi.base.task")

local M = {}

---@param session pivi.Session whose Pi has just gone to the copy
---@param original string the id of the session that it has left
local function follow_pi(session, original)
  local finish = session:begin("moving")
  session.info:refresh(function()
    local problem = store.inherit(session.workspace.store, original)
    session.restore:check()
    finish()
    if problem then
      notify.warn(("cloned, but without the record of changes (%s)"):format(problem))
    else
      notify.info("cloned; this is the copy")
    end
  end)
end

---@param session pivi.Session that is ready and at rest
---@return nil
function M.start(session)
  if not lifecycle.has_conversation(session) then
    return notify.info("there is nothing to clone yet")
  end
  local original = session.info.id --[[@as string]]
  session.notices:forget()
  tasks.start(session, "clone", function(task)
    task.await(function(go_on)
      capture.after_recording(session.workspace, go_on)
    end)
    local response = task.ask({ type = "clone" })
    if session:is("exited") then
      -- A message would take the place of the one with the cause.
      return
    elseif not response.success then
      notify.error("not cloned: " .. tostring(response.error))
    elseif response.data.cancelled then
      notify.info("an extension kept the session")
    else
      follow_pi(session, original)
    end
  end, session:begin("moving"))
end

return M
