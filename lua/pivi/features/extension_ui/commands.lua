-- The commands of Pi's terminal that pivi has no twin for, such as /login. Pi's own code runs them.
local dialogs = require("pivi.features.extension_ui.dialogs")
local link = require("pivi.features.extension_ui.link")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local text = require("pivi.base.text")

local M = {}

---@return {made?: boolean}
local function no_offer()
  return {}
end

---@param session pivi.Session
---@param command string
function M.run(session, command)
  local release = session:begin("requesting")
  link.ask(session, "command", { text = command }, function(result)
    release()
    if result and result.blockedBy then
      notify.warn(("%s is open; :Pi answer goes to it, and :Pi abort ends it"):format(text.one_line(result.blockedBy)))
    elseif not result then
      notify.warn(("%s is off with this Pi; run pi in :terminal, then :Pi restart"):format(command:match("%S+")))
    end
  end)
end

---Once for a session whose Pi has no model.
---@param session pivi.Session
function M.offer_login(session)
  local offer = session:slot(no_offer)
  if offer.made or not session:is("ready") or models.name(session.info.model) then
    return
  end
  offer.made = true
  dialogs.ask(session, { method = "confirm", title = "Pi has no model. Log in?" }, function(answer)
    if answer.confirmed then
      M.run(session, "/login")
    end
  end)
end

return M
