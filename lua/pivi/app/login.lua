-- Offers the login to whoever asks for something that takes a model.
local attention = require("pivi.ui.attention")
local login = require("pivi.session.login")
local models = require("pivi.pi.models")
local registry = require("pivi.session.registry")

local M = {}

---@param session pivi.Session that is ready
function M.offer(session)
  require("pivi.features.extension_ui.commands").ask_for_login(session)
end

---Help and inline edits cannot show Pi's screens, so a working session does it for them.
---@param failed? pivi.Session
---@return nil
local function offer_for(failed)
  if failed and failed ~= registry.help() then
    return M.offer(failed)
  end
  local is_awaited = not failed or attention.awaits(failed)
  local session = registry.ensure()
  if not session then
    return
  elseif is_awaited then
    attention.sent_to(session)
  end
  session:enqueue({
    action = "command",
    run = function()
      if not (models.name(session.info.model) and session.info.models[1]) then
        M.offer(session)
      end
    end,
  })
end

login.set_offerer(offer_for)

return M
