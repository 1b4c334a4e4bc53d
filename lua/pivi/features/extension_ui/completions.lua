-- Offers what extensions complete, in the prompt's menu: by their providers, and for their commands' arguments.
local link = require("pivi.features.extension_ui.link")
local popup = require("pivi.ui.prompt.popup")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

---@class pivi.CompletionOffers
---@field owners string[] the extensions with a provider
---@field triggers string[] characters
---@field commands string[]

---@alias pivi.Around {before: string, after: string} the draft, on each side of the cursor

---@return {offers?: pivi.CompletionOffers, showing?: boolean}
local function none()
  return {}
end

---@param session pivi.Session
---@return pivi.Around? # nil unless the user is typing in its prompt
local function around_cursor(session)
  if vim.api.nvim_get_current_buf() == views.of(session).prompt.buf and vim.fn.mode() == "i" then
    local draft = session.draft:text()
    local cursor = vim.api.nvim_buf_get_offset(0, vim.fn.line(".") - 1) + vim.fn.col(".") - 1
    return { before = draft:sub(1, cursor), after = draft:sub(cursor + 1) }
  end
end

---The menu puts in an item's value. Once that is accepted, the provider has its say.
---@param session pivi.Session
---@param asked table the arguments for `complete`, less the item
---@param items table[]
local function on_accept(session, asked, items)
  vim.api.nvim_create_autocmd("CompleteDone", {
    group = vim.api.nvim_create_augroup("pivi.extension_completion", {}),
    buffer = 0,
    once = true,
    callback = function()
      local item = vim.v.event.reason == "accept" and items[vim.tbl_get(vim.v.completed_item, "user_data", "pivi")]
      local accepted = around_cursor(session)
      session:slot(none).showing = false
      if not item then
        return
      end
      link.ask(session, "complete", vim.tbl_extend("error", asked, { item = item }), function(result)
        if result and accepted and vim.deep_equal(accepted, around_cursor(session)) then
          local above = text.lines(result.before)
          session.draft:set(result.before .. result.after)
          vim.api.nvim_win_set_cursor(0, { #above, #above[#above] })
        end
      end)
    end,
  })
end

---@param session pivi.Session
---@param draft pivi.Around
---@param found {prefix: string, items: table[]}
local function show(session, draft, found)
  local items = {}
  for position, item in ipairs(found.items) do
    items[position] = {
      word = text.one_line(text.of(item.value), 2000),
      abbr = text.fit(text.one_line(text.of(item.label or item.value)), 50),
      menu = text.fit(text.one_line(text.of(item.description)), 50),
      equal = 1,
      dup = 1,
      user_data = { pivi = position },
    }
  end
  popup.show(math.max(vim.fn.col(".") - #text.of(found.prefix), 1), items)
  on_accept(session, { draft = draft, prefix = found.prefix }, found.items)
  session:slot(none).showing = true
end

---@param offers pivi.CompletionOffers
---@param before string
---@return boolean
local function is_triggered(offers, before)
  local word = text.tail(before, 1000):reverse():match("^%S*"):reverse():gsub("^[(%[{<`]*", "")
  local command = not before:find("\n", 1, true) and before:match("^/(%S*)")
  return vim.iter(offers.triggers):any(function(trigger)
    return vim.startswith(word, trigger)
  end) or command and (offers.owners[1] ~= nil or vim.list_contains(offers.commands, command)) or false
end

---@param session pivi.Session
---@param force? boolean the user has asked for it
function M.offer(session, force)
  local state = session:slot(none)
  local offers = state.offers
  local draft = offers and (offers.owners[1] or offers.commands[1]) and around_cursor(session)
  if not (offers and draft and (force or state.showing or is_triggered(offers, draft.before))) then
    return
  end
  link.ask(session, "suggest", { draft = draft, force = force == true }, function(found)
    if not vim.deep_equal(draft, around_cursor(session)) then
      return
    elseif found and found.items[1] then
      show(session, draft, found)
    elseif state.showing then
      popup.close()
    end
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
        M.offer(session, true)
      end,
    }
end

return M
