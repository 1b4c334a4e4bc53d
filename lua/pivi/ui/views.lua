-- What shows of each session: its transcript, its prompt, and what others put on its status line.
local menus = require("pivi.ui.prompt.menus")
local prompts = require("pivi.ui.prompt")
local registry = require("pivi.session.registry")
local scratch = require("pivi.base.scratch")
local transcripts = require("pivi.ui.transcript")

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
---@field offer_mentions fun(session: pivi.Session): boolean tells whether a mention is being typed
---@field offer_completions fun(session: pivi.Session) those of extensions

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
      menus.attach(session, buf, hooks)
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
