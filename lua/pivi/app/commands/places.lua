-- Goes to the places that entries name: the one at the cursor, or all of them through the quickfix list.
local choose = require("pivi.base.choose")
local entries = require("pivi.session.conversation.entries")
local lists = require("pivi.ui.lists")
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local places = require("pivi.ui.places")
local resolve = require("pivi.ui.places.resolve")
local reveal = require("pivi.ui.reveal")
local scheduler = require("pivi.base.scheduler")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")

local M = {}

-- A search that ends this soon is done before the next key is read.
local AT_ONCE_MS = 100

---@alias pivi.Opening "split"|"tab"|nil a new window for the file; by default it takes the user's

---@param location pivi.Location
---@param opening pivi.Opening
local function go_to(location, opening)
  local beside = source.to_split()
  if opening and vim.fn.filereadable(location.path) == 1 then
    local buf = vim.fn.bufadd(location.path)
    if opening == "tab" then
      vim.cmd.split({ mods = { tab = vim.fn.tabpagenr() } })
      vim.api.nvim_set_current_buf(buf)
    elseif beside then
      reveal.if_room(function()
        return vim.api.nvim_set_current_win(source.split(buf, { win = beside, vertical = false }))
      end)
    end
  end
  source.open(location)
end

---@param named pivi.Named
---@param root string
---@param opening pivi.Opening
---@return nil
local function pick_among(named, root, opening)
  ---@param path? string
  local function go(path)
    if path then
      go_to({ path = path, line = named.line or 1, column = named.column }, opening)
    end
  end
  if #named.paths == 1 then
    return go(named.paths[1])
  end
  local function format_item(path)
    return text.one_line(paths.shorten(path, root), 500)
  end
  choose(named.paths, { prompt = "Which file?", format_item = format_item }, go)
end

---A long search goes on in slices, and what it leads to is dropped if the user has left the window meanwhile.
---@param session pivi.Session
---@param search fun(pause: fun(), finder: pivi.Finder): fun()
---@return nil
local function after_search(session, search)
  local win = vim.api.nvim_get_current_win()
  local conversation = session.live.conversation
  local deadline = vim.uv.hrtime() + AT_ONCE_MS * 1e6
  local function spent()
    return vim.uv.hrtime() > deadline
  end
  local function pause()
    if spent() then
      coroutine.yield()
    end
  end
  local go_on = coroutine.wrap(function()
    return search(pause, places.finder(pause, session.workspace.root))
  end)
  local act = go_on()
  if act then
    return act()
  end
  local job = scheduler.job(session.label, "find places", function(slice_spent)
    if vim.api.nvim_get_current_win() ~= win or session.live.conversation ~= conversation then
      return false
    end
    spent = slice_spent
    act = go_on()
    if act then
      scheduler.outside(act)
    end
    return not act
  end)
  job:request()
end

---@class pivi.Pointed where the cursor is in a transcript
---@field index integer
---@field line string "" if it is folded away
---@field column integer
---@field own? pivi.Location where the entry itself leads from that line

---@param session pivi.Session
---@param spot pivi.Pointed
---@param opening pivi.Opening
---@param otherwise fun() if there is no place
---@return nil
function M.open(session, spot, opening, otherwise)
  local root = session.workspace.root
  local conversation = session.live.conversation
  local cursor = { scope = resolve.scope(conversation, spot.index, root), line = spot.line, column = spot.column }
  local on = places.at(cursor)
  -- A search starts each line with a place of its own, which is relative to where it looked.
  local is_listed = on
    and tools.look(conversation.entries[spot.index] --[[@as pivi.Call]]).locations
    and not spot.line:sub(1, on.start):find("[:-]%d+[:-]")
  if spot.own and (not on or is_listed) then
    return go_to(spot.own, opening)
  elseif on then
    return pick_among(on, root, opening)
  end
  after_search(session, function(_, finder)
    local found, near = places.at(cursor, finder)
    local named = found or near
    return named and function()
      pick_among(named, root, opening)
    end or otherwise
  end)
end

---@param session pivi.Session
---@param index integer
---@param pause fun() lets the editor read keys
---@param finder pivi.Finder
---@return pivi.Location[] # those that a tool lists, or else those in the entry's text
local function listed_in(session, index, pause, finder)
  local conversation = session.live.conversation
  local entry = conversation.entries[index] --[[@as pivi.Call?]]
  if not entry then
    return {}
  elseif entry.kind == "call" and entry.state == "done" and tools.look(entry).locations then
    return tools.locations(entry, session.workspace.root)
  end
  local words = entry.kind == "call" and tools.body(entry) or entries.current_text(entry)
  return places.list(pause, resolve.scope(conversation, index, session.workspace.root), text.lines(words), finder)
end

---@param entry pivi.Entry|pivi.Call
---@return string
local function title_of(entry)
  if entry.kind ~= "call" then
    return entries.current_text(entry):match("%S[^\n]*") or entry.kind
  end
  local name, subject = tools.header(entry --[[@as pivi.Call]])
  return name .. " " .. subject
end

---@param session pivi.Session
---@param index? integer the entry under the cursor
function M.fill_quickfix(session, index)
  local conversation = session.live.conversation
  local root = session.workspace.root
  ---@param entry? pivi.Entry|pivi.Call
  ---@return pivi.Location[] # the one file of a call such as a read
  local function file_of(entry)
    return entry and entry.kind == "call" and tools.locations(entry --[[@as pivi.Call]], root) or {}
  end
  after_search(session, function(pause, finder)
    local entry = conversation.entries[index]
    local is_chosen = entry and entry.kind == "call"
    local found = index and listed_in(session, index, pause, finder) or {}
    found = found[1] and found or file_of(entry)
    -- A call about one file counts only where no entry lists any.
    local last_resort
    for older = conversation.last, (found[1] or is_chosen) and math.huge or conversation.first, -1 do
      entry = conversation.entries[older]
      if
        entry
        and entry.kind == "call"
        and tools.look(entry --[[@as pivi.Call]]).place
      then
        last_resort = last_resort or file_of(entry)[1] and entry
      else
        found = listed_in(session, older, pause, finder)
      end
      if found[1] then
        break
      end
      pause()
    end
    if not found[1] then
      entry = last_resort
      found = file_of(entry)
    end
    return function()
      if found[1] then
        lists.open(title_of(entry), found)
      else
        notify.warn("no places to list" .. (is_chosen and " in this entry" or ""))
      end
    end
  end)
end

return M
