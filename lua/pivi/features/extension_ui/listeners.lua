-- Offers the prompt's keys to the extensions that listen to Pi's terminal. A key that types, and Escape, are offered
-- only right after a listener has taken one, as when the user moves through a list in a widget.
local attention = require("pivi.ui.attention")
local bridge = require("pivi.pi.bridge")
local link = require("pivi.features.extension_ui.link")
local scheduler = require("pivi.base.scheduler")
local screen = require("pivi.features.extension_ui.screen")
local views = require("pivi.ui.views")

local M = {}

-- A Pi that is busy for longer leaves the key to Neovim.
local ANSWER_MS = 200
local MODIFIERS = { S = 1, M = 2, C = 4, D = 8 }
local FINALS =
  { Up = "A", Down = "B", Right = "C", Left = "D", End = "F", Home = "H", F1 = "P", F2 = "Q", F3 = "R", F4 = "S" }
local TILDES = {
  Insert = 2,
  Del = 3,
  PageUp = 5,
  PageDown = 6,
  F5 = 15,
  F6 = 17,
  F7 = 18,
  F8 = 19,
  F9 = 20,
  F10 = 21,
  F11 = 23,
  F12 = 24,
}
local CHARACTERS = { CR = "\r", Tab = "\t", Esc = "\27", BS = "\127", Space = " ", lt = "<", Bar = "|", Bslash = "\\" }
-- These always mean what they do without a listener.
local NOT_OFFERED = { "<C-C>", "<C-\\>", "<C-Bslash>", "<C-S>", "<M-CR>", "<C-Q>" }

local namespace = vim.api.nvim_create_namespace("pivi.listeners")

---@type table<pivi.Session, boolean?> those with a listener, and whether it took the last key
local listening = {}
-- The rest of a mapping goes with the key that was taken.
local dropping = false

---@param name string a key in Neovim's notation
---@return string? bytes as a terminal sends it
---@return boolean? is_plain it has no modifier, and is no arrow or the like
function M.encode(name)
  local base = name:match("^<(.+)>$") or name
  local modifier = 1
  while MODIFIERS[base:match("^(%u)%-.")] do
    modifier = modifier + MODIFIERS[base:sub(1, 1)]
    base = base:sub(3)
  end
  local character = CHARACTERS[base] or vim.fn.strchars(base) == 1 and base
  if FINALS[base] then
    return (modifier > 1 and "\27[1;" .. modifier or base:find("^F") and "\27O" or "\27[") .. FINALS[base], false
  elseif TILDES[base] then
    return ("\27[%d%s~"):format(TILDES[base], modifier > 1 and ";" .. modifier or ""), false
  elseif character and modifier > 1 then
    return ("\27[%d;%du"):format(vim.fn.char2nr(character:lower()), modifier), false
  end
  return character or nil, true
end

---@param session pivi.Session
---@param bytes string
---@return boolean
local function is_taken(session, bytes)
  local taken
  screen.tell_draft(session)
  local sent = bridge.ask(session.caller, "listen", { key = bytes }, function(result)
    taken = result == true
  end)
  return sent and vim.wait(ANSWER_MS, function()
    return taken ~= nil
  end, 1, true) and taken
end

---@param _ string
---@param typed string
---@return string? # empty to drop the key
local function on_key(_, typed)
  if dropping and typed == "" then
    return ""
  end
  dropping = false
  local session = typed ~= "" and vim.b.pivi_part == "prompt" and views.session_of(vim.api.nvim_get_current_buf())
  if not session or listening[session] == nil then
    return nil
  end
  local name = vim.fn.keytrans(typed)
  local bytes, is_plain = M.encode(name)
  local offered = bytes and (listening[session] or not is_plain) and not vim.list_contains(NOT_OFFERED, name)
  local free = vim.api.nvim_get_mode().mode == "i" and link.of(session).programs == 0
  listening[session] = offered and free and is_taken(session, bytes --[[@as string]]) or false
  if listening[session] then
    dropping = true
    scheduler.outside(function()
      dropping = false
      attention.sent_to(session)
    end)
    return ""
  end
end

---@param session pivi.Session
---@param any? boolean whether one of its extensions listens
function M.set(session, any)
  if any then
    listening[session] = listening[session] or false
  else
    listening[session] = nil
  end
  vim.on_key(next(listening) and on_key or nil, namespace)
end

return M
