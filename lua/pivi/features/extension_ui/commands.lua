-- The commands of Pi's terminal that pivi has no twin for, such as /login. Pi's own code runs them.
local dialogs = require("pivi.features.extension_ui.dialogs")
local link = require("pivi.features.extension_ui.link")
local models = require("pivi.pi.models")
local notify = require("pivi.base.notify")
local text = require("pivi.base.text")

local M = {}

---@return {dialog?: pivi.Dialog}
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

---@param session pivi.Session that is ready
function M.ask_for_login(session)
  local offer = session:slot(no_offer)
  local open = offer.dialog and dialogs.is_open(offer.dialog) and offer.dialog
  if open and not open.waits then
    return
  elseif open then
    -- It was put off, and is wanted now.
    dialogs.drop(open)
  end
  local title = ("Pi has no %s. Log in?"):format(models.name(session.info.model) and "login" or "model")
  offer.dialog = dialogs.ask(session, { method = "confirm", title = title }, function(answer)
    if answer.confirmed then
      M.run(session, "/login")
    end
  end)
end

---Once for a session whose Pi has no model.
---@param session pivi.Session
function M.offer_login(session)
  if not session:slot(no_offer).dialog and session:is("ready") and not models.name(session.info.model) then
    M.ask_for_login(session)
  end
end

return M
