-- The menu's source for what extensions complete: by their providers, and for their commands' arguments.
local link = require("pivi.features.extension_ui.link")
local slash = require("pivi.session.slash")
local spots = require("pivi.ui.prompt.spot")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

---@class pivi.CompletionOffers
---@field owners string[] the extensions with a provider
---@field triggers string[] characters
---@field commands string[]

---@alias pivi.Around {before: string, after: string} the draft, on each side of the cursor

---@return {offers?: pivi.CompletionOffers}
local function none()
  return {}
end

---@param session pivi.Session
---@return pivi.Around
local function around_cursor(session)
  local draft = session.draft:text()
  local cursor = vim.api.nvim_buf_get_offset(0, vim.fn.line(".") - 1) + vim.fn.col(".") - 1
  return { before = draft:sub(1, cursor), after = draft:sub(cursor + 1) }
end

---The menu shows an item's value. Once that is accepted, the provider has its say.
---@param session pivi.Session
---@param asked {draft: pivi.Around, prefix: string, item: table}
---@return pivi.MenuItem
local function item_of(session, asked)
  local item = asked.item
  return {
    word = text.one_line(text.of(item.value), 2000),
    abbr = text.fit(text.one_line(text.of(item.label or item.value)), 50),
    menu = text.fit(text.one_line(text.of(item.description)), 50),
    put = function(done)
      local spot = spots.here()
      local draft = session.draft:text()
      link.ask(session, "complete", asked, function(result)
        if result and spots.is_here(spot) and session.draft:text() == draft then
          local above = text.lines(result.before)
          session.draft:set(result.before .. result.after)
          vim.api.nvim_win_set_cursor(0, { #above, #above[#above] })
        end
        done()
      end)
    end,
  }
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@return boolean
function M.claims(session, spot)
  local offers = session:slot(none).offers
  local command = spot.row == 1 and spot.before:match("^/(%S*)")
  if not offers then
    -- Pi has yet to say which commands complete.
    local unknown = command and slash.are_coming(session) and not slash.subcommand_for(session, command, true)
    return (unknown or slash.is_extension_command(session, spot.before)) and spot.before:find("^/%S+ %S*$") ~= nil
  elseif command and (offers.owners[1] or vim.list_contains(offers.commands, command)) then
    return true
  end
  local word = text.tail(spot.before, 1000):reverse():match("^%S*"):reverse():gsub("^[(%[{<`]*", "")
  return vim.iter(offers.triggers):any(function(trigger)
    return vim.startswith(word, trigger)
  end)
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@param give pivi.Give
---@param forced boolean
---@return nil
function M.find(session, spot, give, forced)
  if session:is("starting") or not session.child or link.of(session).programs > 0 then
    return give(nil, slash.are_coming(session))
  end
  local draft = around_cursor(session)
  link.ask(session, "suggest", { draft = draft, force = forced }, function(found)
    give(found and {
      start = math.max(#spot.before + 1 - #text.of(found.prefix), 1),
      items = vim.tbl_map(function(item)
        return item_of(session, { draft = draft, prefix = found.prefix, item = item })
      end, found.items),
    })
  end)
end

---@param session pivi.Session
---@param offers? pivi.CompletionOffers
function M.set_offers(session, offers)
  session:slot(none).offers = offers
end

---@param session pivi.Session
---@return pivi.BoundKey? # if an extension has a provider
function M.key(session)
  local offers = session:slot(none).offers
  return offers
    and offers.owners[1]
    and {
      name = "complete",
      keys = { ["<C-Space>"] = { "i" } },
      description = text.one_line(
        ("Complete (%s); also after %s"):format(table.concat(offers.owners, ", "), table.concat(offers.triggers, " "))
      ),
      run = function()
        views.open_menu(session, M)
      end,
    }
end

return M
