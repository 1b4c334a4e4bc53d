-- The prompt's one completion menu. While the user types a word that a source claims, it shows that source's items,
-- holds the keys that accept one, and keeps other completion out of the way. At any other time it changes nothing.
local failures = require("pivi.base.failures")
local lent_keys = require("pivi.ui.lent_keys")
local other_menus = require("pivi.ui.prompt.other_menus")
local popup = require("pivi.ui.prompt.popup")
local scheduler = require("pivi.base.scheduler")
local spots = require("pivi.ui.prompt.spot")

local M = {}

-- How long a key that accepts waits for a list, and for a better one than the user is looking at.
local LIST_MS = 5000
local BETTER_LIST_MS = 1000

---@class pivi.MenuItem
---@field word string
---@field abbr? string
---@field kind? string
---@field menu? string
---@field closing? string what it takes the place of, after the cursor
---@field inside? integer it has contents to go on to, this many bytes before its end
---@field put? fun(done: fun()) accepts it in a way of its own

---@class pivi.Offer
---@field start integer the column from which an item replaces the text
---@field items pivi.MenuItem[]

---@alias pivi.Give fun(offer?: pivi.Offer, more?: boolean) `more` if a better answer may follow

---@class pivi.MenuSource
---@field claims fun(session: pivi.Session, spot: pivi.TypingSpot): boolean asked at each key, so it must be quick
---@field find fun(session: pivi.Session, spot: pivi.TypingSpot, give: pivi.Give, forced: boolean)

---@class pivi.Search
---@field spot pivi.TypingSpot
---@field answers {offer?: pivi.Offer, more?: boolean}[] of the sources that claim the spot; the first with items wins
---@field early boolean Pi had not started

---@class pivi.Menu
---@field session pivi.Session
---@field sources pivi.MenuSource[]
---@field spot pivi.TypingSpot where the user last typed
---@field forced? pivi.MenuSource the user has asked for this one
---@field search? pivi.Search
---@field shown? pivi.Offer
---@field undo fun()[]

---@type pivi.Menu?
local menu

---@param search pivi.Search
---@return pivi.Offer?
---@return boolean settled
local function best(search)
  local settled = true
  for _, answer in ipairs(search.answers) do
    settled = settled and not answer.more
    if answer.offer and answer.offer.items[1] then
      return answer.offer, settled
    end
  end
  return nil, settled
end

---@param own pivi.Menu
---@param spot pivi.TypingSpot
---@return pivi.MenuSource[]
local function claimants(own, spot)
  return vim.tbl_filter(function(source)
    return source == own.forced or source.claims(own.session, spot)
  end, own.sources)
end

---Gives back the keys. The popup is not touched, since text may be locked.
local function release()
  local undo = menu and menu.undo or {}
  menu = nil
  for _, step in ipairs(undo) do
    failures.protect("editor", "end the prompt's menu", step)
  end
end

---@param own pivi.Menu
local function look_up(own)
  local search = { spot = own.spot, answers = {}, early = own.session:is("starting") }
  local sources = claimants(own, own.spot)
  local asking = true
  local function show()
    local current = menu == own and own.search == search and spots.is_here(search.spot)
    if asking or not current or popup.selected() then
      return
    end
    local offer, settled = best(search)
    if offer and offer ~= own.shown then
      own.shown = offer
      popup.show(offer.start, offer.items)
    elseif not offer and (settled or own.shown and own.shown.start > #search.spot.before) then
      own.shown = nil
      popup.close()
    end
  end
  own.search = search
  for position, source in ipairs(sources) do
    search.answers[position] = { more = true }
    source.find(own.session, search.spot, function(offer, more)
      search.answers[position] = { offer = offer, more = more }
      show()
    end, source == own.forced)
  end
  asking = false
  show()
end

---@param own pivi.Menu
---@param offer pivi.Offer
---@param item pivi.MenuItem
---@param gap string what follows a finished word
local function put(own, offer, item, gap)
  popup.close()
  own.shown = nil
  own.search = nil
  if item.put then
    local done = false
    item.put(function()
      done = true
    end)
    vim.wait(LIST_MS, function()
      return done
    end, 1)
    release()
  else
    local spot = spots.here()
    local tail = spot.after:match("^%S*[%w_]") or ""
    local replaced = item.closing or vim.endswith(item.word, tail) and tail or ""
    local rest = spot.after:sub(#replaced + 1)
    gap = (item.inside or rest:find("^[)%].,;:!?]")) and "" or gap
    local covered = #replaced + (vim.startswith(rest, gap) and #gap or 0)
    spots.replace(offer.start, covered, item.word .. (item.closing or "") .. gap, item.inside or 0)
    own.spot = spots.here()
    own.forced = nil
    if (item.inside or gap ~= "") and claimants(own, own.spot)[1] then
      look_up(own)
    else
      release()
    end
  end
  if not own.shown then
    popup.finish()
  end
end

---Keys can come faster than the list.
---@param own pivi.Menu
---@param hasty boolean the key will hardly take an item, so it does not wait for Pi's start
---@return pivi.Offer?
local function await_offer(own, hasty)
  local spot = spots.here()
  if not spots.continues(own.spot, spot) then
    return nil
  end
  own.spot = spot
  local is_current = own.search and vim.deep_equal(own.search.spot, spot)
  local in_view = is_current and own.shown
  if not is_current then
    look_up(own)
  end
  local _, cause = vim.wait(in_view and BETTER_LIST_MS or LIST_MS, function()
    return menu ~= own or (in_view or hasty) and own.search.early or select(2, best(own.search))
  end, 1)
  local interrupted = cause == -2
  return not interrupted and menu == own and spots.is_here(spot) and best(own.search) or nil
end

---@param offer pivi.Offer
---@return boolean # whether the user has begun an item, and not typed all of one
local function is_unfinished(offer)
  local typed = spots.here().before:sub(offer.start)
  return typed ~= "" and not vim.iter(offer.items):any(function(item)
    return item.word == typed
  end)
end

---@param name string
---@param lhs string
---@param description string
---@param gap string
---@param takes_first? fun(offer: pivi.Offer): boolean
---@return pivi.BoundKey
local function accepting(name, lhs, description, gap, takes_first)
  local function run()
    local own = menu
    local selected = own and own.shown and popup.selected()
    local hasty = takes_first ~= nil and spots.here().before:find("%s$") ~= nil
    local offer = own and (selected and own.shown or await_offer(own, hasty))
    if own and offer and (selected or not takes_first or takes_first(offer)) then
      return put(own, offer, offer.items[selected or 1], gap)
    end
    release()
    vim.api.nvim_feedkeys(vim.keycode(lhs), "im", false)
    popup.finish()
  end
  return { name = name, keys = { [lhs] = "i" }, description = description, run = run }
end

---Mapped only while a claimed word is being typed.
---@type pivi.KeySet
M.keys = {
  name = "menu",
  keys = {
    accepting("menu-tab", "<Tab>", "In a menu: accept the selected or the first item", " "),
    accepting("menu-enter", "<CR>", "In a menu: the same, unless the word is complete", " ", is_unfinished),
    accepting("menu-yes", "<C-y>", "In a menu: as <Tab>, with no space after it", ""),
  },
}

---@param own pivi.Menu
local function on_done(own)
  local offer = own.shown
  local item = offer and vim.v.event.reason == "accept" and offer.items[popup.position_of(vim.v.completed_item)]
  if vim.v.event.reason == "cancel" then
    release()
  elseif offer and item and (item.put or item.inside) then
    -- The mouse, or a key of the user's, has put in the bare word.
    local spot = spots.here()
    own.spot = spot
    scheduler.outside(function()
      if menu == own and spots.is_here(spot) then
        put(own, offer, item, "")
      end
    end)
  end
end

---@param own pivi.Menu
local function begin(own)
  local buf = own.spot.buf
  ---@param event string
  ---@param callback fun()
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { group = "pivi.menu", buffer = buf, callback = callback })
  end
  menu = own
  own.undo = { spots.on_leaving(buf, "pivi.menu", release), lent_keys.lend(buf, M.keys) }
  other_menus.hold_off(buf)
  on("CursorMovedI", function()
    if not spots.continues(own.spot, spots.here()) then
      release()
    end
  end)
  on("CompleteDone", function()
    on_done(own)
  end)
end

---Takes the keys if a source claims the spot, and else gives them back. It works while text is locked.
---@param session pivi.Session
---@param sources pivi.MenuSource[]
---@param spot pivi.TypingSpot
---@param forced? pivi.MenuSource
function M.follow(session, sources, spot, forced)
  local own = menu or { session = session, sources = sources, spot = spot, undo = {} }
  own.spot = spot
  own.forced = forced or own.shown and own.forced
  if not claimants(own, spot)[1] then
    release()
  elseif not menu then
    begin(own)
  end
end

---@return boolean # whether a claimed word is being typed, even if nothing matches it
function M.is_open()
  return menu ~= nil
end

---Shows the items for the spot that was last followed.
function M.update()
  if menu then
    other_menus.hide()
    look_up(menu)
  else
    popup.close()
  end
end

---For a change that was not typed, such as a paste or a recalled prompt.
function M.close_if_moved()
  if menu and not spots.is_here(menu.spot) then
    release()
    popup.close()
  end
end

---Asks again, if the last answers were from before Pi had started.
---@param session pivi.Session
function M.catch_up(session)
  local search = menu and menu.session == session and menu.search
  if menu and search and search.early and not session:is("starting") and spots.is_here(menu.spot) then
    look_up(menu)
  end
end

return M
