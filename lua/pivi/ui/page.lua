-- The look and the keys of a page: read-only lines in a tab page of their own, below a bar of hints.
local keys = require("pivi.ui.keys")
local scratch = require("pivi.base.scratch")

local M = {}

local OPTIONS = vim.tbl_extend("error", scratch.PLAIN, {
  statuscolumn = " ",
  cursorline = true,
  foldenable = false,
  fillchars = "eob: ",
  wrap = false,
})

---@class pivi.PageKey: pivi.Key its name is also that of the page's action
---@field hint? string for the bar above the page

M.LIST_KEY = { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys", hint = "keys" }
M.CLOSE_KEY = { name = "close", keys = { q = "n" }, description = "Close the page", hint = "close" }

---@param win integer that `viewer` has opened
---@param kind string
---@param list pivi.PageKey[]
---@param act fun(name: string) for all keys but the two above
---@param options? table<string, any> for the window
function M.set_up(win, kind, list, act, options)
  local hints = {}
  for _, key in ipairs(list) do
    -- The viewer has mapped the key that closes.
    if key ~= M.CLOSE_KEY then
      keys.map(vim.api.nvim_win_get_buf(win), key, function()
        if key == M.LIST_KEY then
          keys.show(kind, list, 6)
        else
          act(key.name)
        end
      end)
    end
    hints[#hints + 1] = key.hint and ("%%#PiviTool#%s %%#PiviDim#%s"):format(next(key.keys), key.hint)
  end
  local winbar = vim.api.nvim_win_get_height(win) > 1 and " " .. table.concat(hints, "  ") .. "%<" or ""
  scratch.set_up_window(win, "pivi-" .. kind, vim.tbl_extend("force", OPTIONS, { winbar = winbar }, options or {}))
end

return M
