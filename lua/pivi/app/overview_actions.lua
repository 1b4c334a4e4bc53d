-- What the overview's keys do.
local attention = require("pivi.ui.attention")
local dialogs = require("pivi.features.extension_ui.dialogs")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local registry = require("pivi.session.registry")
local talk = require("pivi.app.commands.talk")
local waiting = require("pivi.session.waiting")

---@param act fun(session: pivi.Session, close: fun())
---@return fun(session: pivi.Session?, close: fun())
local function on_a_session(act)
  return function(session, close)
    if session then
      act(session, close)
    end
  end
end

---@param session pivi.Session
local function enter_review(session)
  local shown = require("pivi.features.review.queue").shown()
  if shown and shown.session ~= session then
    notify.info(("its review comes after this one, of %s"):format(shown.name))
  end
  require("pivi.features.review.actions").enter()
end

---@type pivi.OverviewActions
return {
  go = on_a_session(function(session, close)
    local wait = waiting.of(session)
    close()
    registry.activate(session)
    local windows = panel.show(session)
    if windows then
      vim.api.nvim_set_current_win(windows.transcript)
    end
    if wait == "question" then
      dialogs.open_oldest_of(session)
    elseif wait == "review" then
      enter_review(session)
    end
  end),
  prompt = on_a_session(function(session, close)
    close()
    registry.activate(session)
    panel.focus_prompt(session)
  end),
  abort = on_a_session(talk.abort),
  stop = on_a_session(registry.stop),
  start = function(_, close)
    close()
    local session = registry.start({})
    panel.focus_prompt(session)
    attention.sent_to(session)
  end,
}
