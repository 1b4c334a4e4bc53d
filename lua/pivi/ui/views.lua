-- What shows of each session: its transcript, its prompt, and what others put on its status line.
local menu = require("pivi.ui.prompt.menu")
local prompts = require("pivi.ui.prompt")
local registry = require("pivi.session.registry")
local scratch = require("pivi.base.scratch")
local spots = require("pivi.ui.prompt.spot")
local transcripts = require("pivi.ui.transcript")
local typing = require("pivi.ui.prompt.typing")

local M = {}

---@class pivi.View
---@field transcript pivi.Transcript
---@field prompt pivi.Prompt
---@field badges table<string, string> for the status line, in the order of their keys
---@field title? string stands in for the session's name there
---@field place? pivi.Place from before a reload, until the history is back

---@class pivi.ViewHooks what the layers above add to a view
---@field map_keys fun(buf: integer, part: "transcript"|"prompt", reloaded: boolean)
---@field mark_mentions fun(session: pivi.Session, buf: integer, lines: string[])
---@field menu_sources fun(): pivi.MenuSource[] the first that has items fills the menu

---@type pivi.ViewHooks
local hooks

---@param given pivi.ViewHooks
function M.set_hooks(given)
  hooks = given
end

---@param session pivi.Session
---@param buf integer
---@param part "transcript"|"prompt"
local function adopt(session, buf, part)
  local reloaded = vim.b[buf].pivi_part ~= nil
  vim.b[buf].pivi_part = part
  vim.b[buf].pivi_role = session.agent.name
  hooks.map_keys(buf, part, reloaded)
  session:changed()
end

---@param session pivi.Session
---@return pivi.View
local function create(session)
  local name = session.agent.title or tostring(session.number)
  local transcript = transcripts.new(name .. "/transcript", session.live.conversation, function(buf)
    adopt(session, buf, "transcript")
  end)
  local prompt = prompts.new(name .. "/prompt", session.draft, {
    on_buffer = function(buf)
      adopt(session, buf, "prompt")
      typing.watch(session, buf, hooks.menu_sources)
    end,
    mark_mentions = function(buf, lines)
      hooks.mark_mentions(session, buf, lines)
    end,
  })
  return { transcript = transcript, prompt = prompt, badges = {} }
end

---@param session pivi.Session
---@return pivi.View # its buffers are made when they are first shown
function M.of(session)
  return session:slot(create)
end

---@param session pivi.Session
---@return integer[] # those of its two buffers that exist
function M.buffers(session)
  local view = M.of(session)
  return vim.list_extend({ view.transcript.buf }, { view.prompt.buf })
end

---Opens the prompt's menu where the user is typing, whatever the word.
---@param session pivi.Session
---@param source pivi.MenuSource
function M.open_menu(session, source)
  if vim.fn.mode() == "i" then
    menu.follow(session, hooks.menu_sources(), spots.here(), source)
    menu.update()
  end
end

---@param buf integer
---@return pivi.Session?
function M.session_of(buf)
  return vim.iter(registry.with_help()):find(function(session)
    return vim.list_contains(M.buffers(session), buf)
  end)
end

---Deletes a session's buffers, and with them its windows.
---@param session pivi.Session
function M.delete(session)
  local view = M.of(session)
  scratch.delete(view.prompt:release())
  scratch.delete(view.transcript:release())
end

return M
