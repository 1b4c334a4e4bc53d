-- The ways to paste an image in the prompt: a key, and an empty paste.
local keys = require("pivi.ui.keys")
local popup = require("pivi.ui.prompt.popup")
local views = require("pivi.ui.views")

local M = {}

local OWN_NAME = ...
local PASTE = "<C-v>"
local USUAL = "<Plug>(pivi-usual-paste)"

---@param otherwise? fun()
function M.paste(otherwise)
  local session = views.session_of(vim.api.nvim_get_current_buf())
  if session then
    popup.close()
    require("pivi.features.attach.paste").at_cursor(session, otherwise)
    popup.finish()
  end
end

---Does what the key does in any other buffer.
function M.as_usual()
  local own = vim.iter(vim.api.nvim_get_keymap("i")):find(function(mapping)
    return vim.keycode(mapping.lhs) == vim.keycode(PASTE)
  end)
  if own then
    -- Under another name, a mapping that starts with its own key would come back here.
    local noremap = vim.startswith(vim.keycode(own.rhs or ""), vim.keycode(PASTE)) and 1 or own.noremap
    own.lhsrawalt = nil
    local copy = { lhs = USUAL, lhsraw = vim.keycode(USUAL), buffer = 1, noremap = noremap }
    vim.fn.mapset("i", false, vim.tbl_extend("force", own, copy))
  end
  vim.api.nvim_feedkeys(vim.keycode(own and USUAL or PASTE), own and "im" or "in", false)
end

---@type pivi.BoundKey
M.key = {
  name = "paste-image",
  keys = { [PASTE] = "i" },
  description = "Paste the clipboard's image; with none, as usual",
  run = M.paste,
}

---Some terminals paste nothing when the clipboard holds only an image. A paste raises no event.
local function hear_empty_pastes()
  local paste = vim.paste
  local empty = false
  local function overhear(lines, phase)
    empty = (empty or phase == -1 or phase == 1) and #lines <= 1 and (lines[1] or "") == ""
    local ended = phase == -1 or phase == 3
    -- One from before a reload only passes the paste on.
    if empty and ended and package.loaded[OWN_NAME] == M and vim.b.pivi_part == "prompt" then
      vim.api.nvim_feedkeys(vim.fn.mode():find("^[in]") and vim.keycode(keys.plug(M.key)) or "", "im", false)
    end
    return paste(lines, phase)
  end
  vim.paste = overhear
end

local hearing = false

---@param buf integer a prompt's
---@param reloaded boolean the default key is there already, as the user has changed it
function M.attach(buf, reloaded)
  keys.map(buf, M.key, M.key.run, true)
  if not reloaded then
    -- By name, so that it outlasts a reload.
    local rhs = ("<Cmd>lua local own = require(%q) own.paste(own.as_usual)<CR>"):format(OWN_NAME)
    vim.keymap.set("i", PASTE, rhs, { buffer = buf, desc = M.key.description })
  end
  if not hearing then
    hearing = true
    hear_empty_pastes()
  end
end

return M
