-- Shows the places on screen that exist as links. It searches no project, so <CR> may open a few more.
local by_buffer = require("pivi.ui.transcript.by_buffer")
local find = require("pivi.ui.places.find")
local tools = require("pivi.ui.tools")
local views = require("pivi.ui.views")

local M = {}

local namespace = vim.api.nvim_create_namespace("pivi.links")

---@class pivi.KnownLinks
---@field scope pivi.Scope
---@field last integer the conversation's last entry then; a later one may have made or removed a file
---@field lines table<string, pivi.Named[]>

-- The collector bounds it, also while a streaming line is read anew with each delta.
---@type table<pivi.Entry, pivi.KnownLinks>
local known = setmetatable({}, { __mode = "v" })

---@param buf integer
---@param index integer
---@param line string
---@return pivi.Named[]
local function links_in(buf, index, line)
  local conversation = by_buffer[buf].conversation
  local entry = conversation.entries[index]
  local own = known[entry]
  if own and own.last == conversation.last and own.lines[line] then
    return own.lines[line]
  end
  local mentions = find.all(line)
  local session = mentions[1] and views.session_of(buf)
  if not session then
    return {}
  elseif not own or own.last ~= conversation.last then
    local scope = require("pivi.ui.places.resolve").scope(conversation, index, session.workspace.root)
    own = { scope = scope, last = conversation.last, lines = {} }
    known[entry] = own
  end
  local links = {}
  for _, mention in ipairs(mentions) do
    links[#links + 1] = require("pivi.ui.places").named(own.scope, mention, line)
  end
  own.lines[line] = links
  return links
end

---@param buf integer
---@param row integer
local function mark(buf, row)
  local transcript = by_buffer[buf]
  local index, offset = transcript:locate(row + 1)
  local entry = not transcript.cut and transcript.conversation.entries[index] --[[@as pivi.Call?]]
  -- These calls have a look of their own for their places, and code is left to its syntax.
  local look = entry and entry.kind == "call" and entry.state == "done" and tools.look(entry) or {}
  if not (index and entry) or look.place or look.locations or (entry.kind == "call" and offset == 1) then
    return
  end
  local line = vim.api.nvim_buf_get_text(buf, row, 0, row, find.LINE_BYTES, {})[1]
  for _, link in ipairs(links_in(buf, index, line)) do
    local options = { end_col = link.stop, hl_group = "PiviLink", ephemeral = true, priority = 99 }
    vim.api.nvim_buf_set_extmark(buf, namespace, row, link.start, options)
  end
end

function M.enable()
  vim.api.nvim_set_decoration_provider(namespace, {
    on_win = function(_, _, buf)
      return by_buffer[buf] ~= nil
    end,
    on_line = function(_, _, buf, row)
      mark(buf, row)
    end,
  })
end

return M
