-- Maps the extensions' shortcuts in a session's prompt.
local completions = require("pivi.features.extension_ui.completions")
local keys = require("pivi.ui.keys")
local link = require("pivi.features.extension_ui.link")
local screen = require("pivi.features.extension_ui.screen")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

local MODIFIERS = { ctrl = "C-", shift = "S-", alt = "M-", super = "D-" }
local NAMES = {
  escape = "Esc",
  enter = "CR",
  ["return"] = "CR",
  backspace = "BS",
  delete = "Del",
  ["<"] = "lt",
  ["|"] = "Bar",
  ["\\"] = "Bslash",
}
-- Without these the user could not leave the prompt, or enter a command.
local RESERVED =
  { i = { "<Esc>", "<C-[>", "<C-c>", "<C-Bslash>" }, n = { "<Esc>", "<C-[>", "<C-w>", "<C-Bslash>", ":", "i" } }

---@class pivi.Shortcut
---@field key string in Pi's notation
---@field description? string
---@field owner string

---@return {keys: pivi.BoundKey[], buf?: integer} # and the buffer in which they are mapped
local function none()
  return { keys = {} }
end

---@param key string such as `ctrl+alt+p`
---@return string # in Neovim's notation
---@return boolean types whether it is a key that types text
function M.notation(key)
  local modifiers = ""
  while key:find("^%a+%+.") do
    modifiers = modifiers .. (MODIFIERS[key:match("^%a+")] or "")
    key = key:gsub("^%a+%+", "")
  end
  local is_character = #key == 1 or key == "space"
  if #key == 1 and modifiers == "" and not NAMES[key] then
    return key, true
  end
  return ("<%s%s>"):format(modifiers, NAMES[key] or key), is_character and (modifiers == "" or modifiers == "S-")
end

---@param session pivi.Session
---@param shortcut pivi.Shortcut
---@return pivi.BoundKey
local function key_of(session, shortcut)
  local lhs, types = M.notation(shortcut.key)
  return {
    name = "shortcut-" .. shortcut.key:gsub("[^%w+]", function(character)
      return tostring(character:byte())
    end),
    keys = { [lhs] = types and { "n" } or { "n", "i" } },
    description = text.one_line(("%s (%s)"):format(shortcut.description or shortcut.key, shortcut.owner)),
    run = function()
      screen.tell_draft(session)
      link.ask(session, "shortcut", { key = shortcut.key })
    end,
  }
end

---@param buf integer
---@param mode string
---@param lhs string
---@return boolean # whether pivi, the user or the way out has it
local function is_taken(buf, mode, lhs)
  local taken = vim.tbl_map(function(mapping)
    return mapping.lhs
  end, vim.api.nvim_buf_get_keymap(buf, mode))
  return vim.iter(vim.list_extend(taken, RESERVED[mode])):any(function(other)
    return vim.fn.keytrans(vim.keycode(other)) == vim.fn.keytrans(vim.keycode(lhs))
  end)
end

---Maps them in the prompt's buffer, if that is new.
---@param session pivi.Session
function M.attach(session)
  local state = session:slot(none)
  local buf = views.of(session).prompt.buf
  if not buf or buf == state.buf then
    return
  end
  state.buf = buf
  local listed = {}
  local described = {}
  for _, key in ipairs(state.keys) do
    local lhs, modes = next(key.keys)
    local free = vim.tbl_filter(function(mode)
      return not is_taken(buf, mode, lhs --[[@as string]])
    end, modes --[[@as string[] ]])
    keys.map(buf, vim.tbl_extend("force", key, { keys = free[1] and { [lhs] = free } or {} }), key.run)
    -- The list has a row for each description, with all of its keys.
    if not (free[1] and described[key.description]) then
      listed[#listed + 1] = { name = key.name, description = key.description }
    end
    described[key.description] = true
  end
  vim.b[buf].pivi_more_keys = listed
end

---@param session pivi.Session
---@param shortcuts pivi.Shortcut[]
function M.offer(session, shortcuts)
  local state = session:slot(none)
  if state.buf and vim.api.nvim_buf_is_valid(state.buf) then
    keys.unmap(state.buf, state.keys)
  end
  state.buf = nil
  state.keys = vim.tbl_map(function(shortcut)
    return key_of(session, shortcut)
  end, shortcuts)
  state.keys[#state.keys + 1] = completions.key(session)
  M.attach(session)
end

return M
