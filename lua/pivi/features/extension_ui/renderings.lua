-- Has extensions' renderers draw the entries that are in view. An open fold asks for the expanded form.
local link = require("pivi.features.extension_ui.link")
local scheduler = require("pivi.base.scheduler")
local sgr = require("pivi.base.sgr")
local views = require("pivi.ui.views")

local M = {}

---@alias pivi.RendererKind "tools"|"messages"|"entries"

---@class pivi.Renderings
---@field private session pivi.Session
---@field private offered table<pivi.RendererKind, table<string, true>>
---@field private settings {expanded?: boolean} a new table whenever all that was rendered is out of date
---@field package by_key table<integer, pivi.Rendering>
---@field private asking? boolean
---@field package looking pivi.Job
local Renderings = {}
Renderings.__index = Renderings

local last_key = 0

---@param session pivi.Session
---@return pivi.Renderings
local function new(session)
  local self = setmetatable({ session = session, offered = {}, settings = {} }, Renderings)
  self.by_key = setmetatable({}, { __mode = "v" })
  self.looking = scheduler.job(session.label, "render", function()
    self:look()
  end)
  self.looking.throttled = true
  return self
end

---@param session pivi.Session
---@return pivi.Renderings
function M.of(session)
  return session:slot(new)
end

---@param entry pivi.Entry|pivi.Call
---@return table? # as `Wanted` in companion/host/renderers.ts names it
local function source_of(entry)
  if entry.kind ~= "call" then
    return entry.custom and vim.tbl_extend("error", entry.custom, { type = entry.title })
  end
  local drawable = not (entry.by_user or entry.lacks_result or entry.state == "unanswered")
  return drawable and { kind = "tools", type = entry.name, id = entry.id, timestamp = entry.timestamp } or nil
end

---@param given string[]
---@return pivi.Styled[] # without the empty lines at both ends, and the padding that has no colour
local function lines_of(given)
  local lines = {}
  local last = 0
  for _, raw in ipairs(given) do
    local line = sgr.parse(raw)
    local stop = #line.text
    while line.text:byte(stop) == 32 do
      stop = stop - 1
    end
    if stop > 0 or last > 0 then
      local span = line.spans[#line.spans]
      local coloured = span and (span.style.bg or span.style.reverse) and span.stop or 0
      line.text = line.text:sub(1, math.max(stop, coloured))
      lines[#lines + 1] = line
      last = stop > 0 and #lines or last
    end
  end
  return vim.list_slice(lines, 1, last)
end

---@private
---@param entry pivi.Entry
---@param open boolean
---@return table? wanted
---@return pivi.Rendering?
function Renderings:want(entry, open)
  local wanted = source_of(entry)
  if not (wanted and vim.tbl_get(self.offered, wanted.kind, wanted.type)) then
    return nil
  end
  if not entry.rendering then
    last_key = last_key + 1
    entry.rendering = { key = last_key, lines = {} }
    self.by_key[last_key] = entry.rendering
  end
  local rendering = entry.rendering --[[@as pivi.Rendering]]
  if rendering.made_for == self.settings and rendering.open == open then
    return nil
  end
  rendering.made_for = self.settings
  rendering.open = open
  return vim.tbl_extend("error", wanted, { key = rendering.key, expanded = open or self.settings.expanded == true }),
    rendering
end

---@package
function Renderings:look()
  local transcript = views.of(self.session).transcript
  if self.asking or not transcript.on_view then
    return
  end
  local conversation = transcript.conversation
  local wanted = {}
  local asked = {}
  for index, open in pairs(transcript:in_view()) do
    local request, rendering = self:want(conversation.entries[index], open)
    wanted[#wanted + 1] = request
    asked[#asked + 1] = rendering and { index = index, rendering = rendering }
  end
  if not wanted[1] then
    return
  end
  self.asking = true
  link.ask(self.session, "render", { wanted = wanted }, function(drawn)
    self.asking = false
    for position, each in ipairs(asked) do
      local lines = lines_of(drawn[position])
      -- Nested calls may have moved it down.
      local index = conversation:find(each.index, 1, function(entry)
        return entry.rendering == each.rendering
      end)
      if index and conversation == transcript.conversation and not vim.deep_equal(lines, each.rendering.lines) then
        each.rendering.lines = lines
        transcript:redraw(index)
      end
    end
    self.looking:request_paced()
  end)
end

---Brings the stored entries that an extension draws into the conversation, which was read before Pi could name them.
function Renderings:reveal_entries()
  local session = self.session
  local conversation = session.live.conversation
  local transcript = views.of(session).transcript
  local types = self.offered.entries or {}
  conversation.drawn_types = types
  -- What is under way knows its entries by their numbers.
  if
    conversation.unshown:has_any(types)
    and not (conversation.loading or session:is("running") or session:is("in_shell"))
  then
    local place = transcript:remember_place()
    conversation:reveal()
    -- The entries have other numbers now.
    transcript:show(conversation, { views = place.views, opened = {} })
  end
end

---@param names? table<pivi.RendererKind, string[]>
function Renderings:offer(names)
  local any = false
  self.offered = {}
  for kind, list in pairs(names or {}) do
    self.offered[kind] = {}
    for _, name in ipairs(list) do
      self.offered[kind][name] = true
      any = true
    end
  end
  views.of(self.session).transcript.on_view = any and function()
    self.looking:request_paced()
  end or nil
  self:reveal_entries()
  self.looking:request()
end

---@param settings {thinking?: string, expanded?: boolean}
function Renderings:start_anew(settings)
  self.settings = settings
  views.of(self.session).transcript:label_thinking(settings.thinking)
  self.looking:request()
end

---@param keys integer[] of the renderings that have asked to be drawn again
function Renderings:outdate(keys)
  for _, key in ipairs(keys) do
    (self.by_key[key] or {}).made_for = nil
  end
  self.looking:request_paced()
end

---What was rendered stays as it is.
function Renderings:detach()
  self.asking = false
  self:offer(nil)
  self:start_anew({})
end

return M
