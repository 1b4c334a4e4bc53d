-- Watches the user type in the prompt: the menu follows, and no option rewrites the text.
local menu = require("pivi.ui.prompt.menu")
local other_menus = require("pivi.ui.prompt.other_menus")
local popup = require("pivi.ui.prompt.popup")
local spots = require("pivi.ui.prompt.spot")

local M = {}

local NO_INDENTING = { autoindent = false, smartindent = false, cindent = false, lisp = false, indentexpr = "" }

---@return {last?: pivi.TypingSpot} # where the user was after the last change
local function none()
  return {}
end

---A draft that pivi has made shorter was not erased by the user.
---@param session pivi.Session
function M.forget(session)
  session:slot(none).last = nil
end

---A line break would cut a mention, and a list's or a comment's mark would be repeated. `gq` still works.
local function stop_formatting()
  local flags, count = vim.bo.formatoptions:gsub("[tcaro]", "")
  if count > 0 then
    vim.bo.formatoptions = flags
  end
end

---@param character string about to be inserted
---@return boolean
local function may_end_abbreviation(character)
  return vim.fn.match(character, [[\k]]) < 0 and vim.fn.maplist(1)[1] ~= nil
end

---@param session pivi.Session
---@param buf integer its prompt's
---@param sources fun(): pivi.MenuSource[]
function M.watch(session, buf, sources)
  local group = vim.api.nvim_create_augroup("pivi.prompt." .. buf, { clear = false })
  ---@param events string|string[]
  ---@param callback fun()
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buf, callback = callback })
  end
  local typed = false
  local retyping = false
  local state = session:slot(none)

  -- After a reload they are as the user has set them.
  for name, value in pairs(vim.bo[buf].filetype == "" and NO_INDENTING or {}) do
    vim.bo[buf][name] = value
  end
  on({ "BufEnter", "InsertEnter" }, function()
    stop_formatting()
    typed = false
    state.last = spots.here()
  end)
  -- Keys that are typed ahead raise no other event, and the next one may be <Tab>.
  on("InsertCharPre", function()
    stop_formatting()
    local spot = spots.here()
    local in_name = menu.is_open() and (spot.before:find('@"[^"]*$') or spot.before:find("[/@]%S*$")) ~= nil
    retyping = not retyping and in_name and may_end_abbreviation(vim.v.char)
    if retyping then
      -- A key that is not remapped expands no abbreviation.
      vim.api.nvim_feedkeys(vim.v.char, "in", true)
      vim.v.char = ""
    elseif vim.fn.mode() == "i" then
      typed = true
      spot.before = spot.before .. vim.v.char
      menu.follow(session, sources(), spot)
      if not menu.is_open() then
        other_menus.let_go()
      end
    end
  end)
  -- <C-e> takes an item's text away again, which is no erasing.
  on("CompleteDone", function()
    if vim.v.event.reason == "cancel" then
      typed = false
      state.last = nil
    end
  end)
  -- Only typing and erasing open the menu: choosing from it changes the text too.
  on({ "TextChangedI", "TextChangedP" }, function()
    local spot = spots.here()
    local last = state.last
    local erased = last
      and spots.continues(last, spot)
      and #spot.before < #last.before
      and vim.startswith(last.before, spot.before)
    state.last = spot
    if popup.selected() then
      typed = false
    elseif (typed or erased) and vim.fn.mode() == "i" then
      typed = false
      menu.follow(session, sources(), spot)
      menu.update()
    else
      menu.close_if_moved()
    end
  end)
end

return M
