-- Keeps the views in step with their sessions.
local events = require("pivi.session.events")
local highlights = require("pivi.ui.highlights")
local links = require("pivi.ui.places.links")
local menu = require("pivi.ui.prompt.menu")
local panel = require("pivi.ui.panel")
local questions = require("pivi.session.questions")
local registry = require("pivi.session.registry")
local status = require("pivi.session.status")
local statusline = require("pivi.ui.statusline")
local styled = require("pivi.ui.styled")
local typing = require("pivi.ui.prompt.typing")
local views = require("pivi.ui.views")

local M = {}

---@param session pivi.Session
local function show_status(session)
  statusline.update(session, status.of(session))
  local oldest = questions.oldest()
  local asked = { oldest and { label = ":Pi answer", text = oldest } }
  views.of(session).prompt:show_pending(vim.list_extend(asked, session.outbox:pending()))
end

---@param session pivi.Session
---@param in_place? boolean
local function show_conversation(session, in_place)
  local view = views.of(session)
  local place = in_place and (view.place or view.transcript:remember_place()) or nil
  view.place = nil
  view.transcript:show(session.live.conversation, place)
end

---A restore that is stopped draws no more of what it has read.
---@param session pivi.Session
local function cut_restore(session)
  local transcript = views.of(session).transcript
  if session:is("restoring") and transcript.buf and not transcript:is_empty() then
    transcript.conversation.first = transcript.top
  end
end

---@param group integer
---@param hooks pivi.ViewHooks
function M.watch(group, hooks)
  views.set_hooks(hooks)
  highlights.define()
  links.enable()
  panel.watch(group)
  vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = highlights.define })
  vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = styled.define_anew })
  vim.api.nvim_create_autocmd("BufEnter", {
    group = group,
    callback = function(event)
      local session = views.session_of(event.buf)
      if session then
        registry.promote(session)
      end
    end,
  })
  events.on("changed", show_status)
  events.on("conversation", show_conversation)
  events.on("stopping", cut_restore)
  events.on("replaced", panel.hand_over)
  events.on("discarded", views.delete)
  events.on("draft", function(session)
    views.of(session).prompt:decorate()
  end)
  events.on("draft", typing.forget)
  events.on("changed", menu.catch_up)
end

return M
