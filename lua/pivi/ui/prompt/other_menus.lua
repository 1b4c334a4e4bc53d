-- Keeps completion plugins, and 'autocomplete', from opening a second menu. With their menus shut, their keys for
-- next, previous and cancel fall back to Neovim's.
local failures = require("pivi.base.failures")
local spots = require("pivi.ui.prompt.spot")

local M = {}

---The documented switches of blink.cmp and mini.completion.
local VARIABLES = { completion = false, minicompletion_disable = true }

---@param buf integer
---@return fun()? undo
local function hold_off_nvim_cmp(buf)
  local cmp = package.loaded.cmp
  -- blink.compat has a module of that name too, with no menu.
  if not (cmp and package.loaded["cmp.core"]) then
    return nil
  end
  -- Private: `setup.buffer` replaces the buffer's settings, and nothing public reads them.
  local own = package.loaded["cmp.config"].buffers[buf]
  cmp.setup.buffer({ enabled = false })
  return function()
    vim.api.nvim_buf_call(buf, function()
      cmp.setup.buffer(own or {})
    end)
  end
end

---@param buf integer
---@return fun()? undo
local function hold_off_autocomplete(buf)
  if vim.fn.exists("+autocomplete") == 0 or not vim.o.autocomplete then
    return nil
  end
  local own = vim.api.nvim_get_option_value("autocomplete", { scope = "local" })
  vim.cmd("setlocal noautocomplete")
  return function()
    vim.api.nvim_buf_call(buf, function()
      vim.cmd(own == true and "setlocal autocomplete" or "set autocomplete<")
    end)
  end
end

---@type fun()[] empty unless they are held off
local undo = {}

---For when a character is typed outside pivi's words. Any earlier, blink.cmp would open for the last one that it missed.
function M.let_go()
  local steps = undo
  undo = {}
  for _, step in ipairs(steps) do
    failures.protect("editor", "give completion back", step)
  end
end

---Holds them off until `let_go`, or the end of Insert mode.
---@param buf integer the current one
function M.hold_off(buf)
  if undo[1] then
    return
  end
  undo[1] = spots.on_leaving(buf, "pivi.other_menus", M.let_go)
  for name, value in pairs(VARIABLES) do
    local own = vim.b[buf][name]
    vim.b[buf][name] = value
    undo[#undo + 1] = function()
      vim.b[buf][name] = own
    end
  end
  undo[#undo + 1] = hold_off_autocomplete(buf)
  undo[#undo + 1] = failures.protect("editor", "keep nvim-cmp's menu shut", hold_off_nvim_cmp, buf)
end

---Shuts a menu that was open already. The others do so by themselves.
function M.hide()
  local blink = package.loaded["blink.cmp"]
  if blink and package.loaded["blink.cmp.completion.windows.menu"] then
    failures.protect("editor", "shut blink.cmp's menu", blink.hide)
  end
end

return M
