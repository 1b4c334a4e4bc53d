-- Takes what the companion sends of the extensions' components. docs/dev/plugin.md describes the exchange.
local attention = require("pivi.ui.attention")
local commands = require("pivi.features.extension_ui.commands")
local completions = require("pivi.features.extension_ui.completions")
local components = require("pivi.features.extension_ui.components")
local link = require("pivi.features.extension_ui.link")
local listeners = require("pivi.features.extension_ui.listeners")
local renderings = require("pivi.features.extension_ui.renderings")
local screen = require("pivi.features.extension_ui.screen")
local sgr = require("pivi.base.sgr")
local shortcuts = require("pivi.features.extension_ui.shortcuts")
local styled = require("pivi.ui.styled")
local viewer = require("pivi.ui.viewer")
local widgets = require("pivi.features.extension_ui.widgets")

local M = {}

---@class pivi.Frame only what has changed
---@field components? pivi.ComponentsFrame
---@field widgets? pivi.Widget[]
---@field offers? {shortcuts?: pivi.Shortcut[], renderers?: table, completion?: pivi.CompletionOffers}
---@field transcript? {thinking?: string, expanded?: boolean}
---@field listening? boolean an extension listens to keys
---@field stale? integer[]
---@field page? string[] what one of Pi's commands has printed
---@field acted? true the session may have changed

---@param session pivi.Session
---@param offers table
local function take_offers(session, offers)
  completions.set_offers(session, offers.completion)
  shortcuts.offer(session, offers.shortcuts or {})
  renderings.of(session):offer(offers.renderers)
end

---@param session pivi.Session
---@param printed string[]
local function show_page(session, printed)
  local lines = vim.tbl_map(sgr.parse, printed)
  if attention.welcomes(session) then
    viewer.float("Pi", styled.texts(lines), nil, function(buf)
      styled.paint(buf, lines)
    end)
  else
    -- The user has gone on typing.
    local words = vim.trim(table.concat(styled.texts(lines), "\n"))
    session.live.conversation:append({ kind = "summary", title = words:match("[^\n]*"), text = words })
  end
end

---@param frame pivi.Frame
---@param caller pivi.SessionCaller
---@return true
function M.frame(frame, caller)
  local session = caller.session
  if not link.of(session).hosted then
    link.of(session).hosted = true
    screen.tell_look(session)
    screen.tell_draft(session)
    session:changed()
  end
  if frame.widgets then
    widgets.set_drawn(session, frame.widgets)
  end
  if frame.components then
    components.of(session):show(frame.components)
  end
  if frame.offers then
    take_offers(session, frame.offers)
  end
  if frame.listening ~= nil then
    listeners.set(session, frame.listening)
  end
  if frame.transcript then
    renderings.of(session):start_anew(frame.transcript)
  end
  if frame.stale then
    renderings.of(session):outdate(frame.stale)
  end
  if frame.page then
    show_page(session, frame.page)
  end
  if frame.acted and session:is("ready") then
    session.info:refresh_models()
    session.restore:check()
  end
  return true
end

---@param args {text: string, replaces?: string}
---@param caller pivi.SessionCaller
---@return true
function M.change_draft(args, caller)
  local draft = caller.session.draft
  if not args.replaces then
    draft:insert(args.text)
  elseif args.replaces == draft:text() then
    draft:set(args.text)
  else
    draft:suggest(args.text)
  end
  return true
end

M.offer_completions = completions.offer
M.map_shortcuts = shortcuts.attach

---@param session pivi.Session
function M.on_change(session)
  commands.offer_login(session)
  renderings.of(session):reveal_entries()
end

---@param session pivi.Session
function M.detach(session)
  link.of(session).hosted = false
  components.of(session):clear()
  take_offers(session, {})
  listeners.set(session, false)
  renderings.of(session):detach()
end

return M
