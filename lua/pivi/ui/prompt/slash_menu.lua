-- Offers the slash commands, in Neovim's own completion menu, when the draft starts with a slash.
local popup = require("pivi.ui.prompt.popup")
local slash = require("pivi.session.slash")
local text = require("pivi.base.text")

local M = {}

local KINDS = { prompt = "template", pivi = "" }

---@param session pivi.Session
---@param buf? integer its prompt's
function M.offer(session, buf)
  if vim.api.nvim_get_current_buf() ~= buf or vim.fn.mode() ~= "i" or vim.fn.line(".") > 1 then
    return
  end
  local typed = vim.api.nvim_get_current_line():sub(1, vim.fn.col(".") - 1):match("^/(%S*)$")
  if not typed then
    return
  end
  local items = {}
  for _, command in ipairs(slash.offers(session)) do
    if command.name:lower():find(typed:lower(), 1, true) then
      items[#items + 1] = {
        word = "/" .. command.name,
        kind = KINDS[command.source] or command.source,
        menu = text.fit(text.one_line(text.of(command.description)), 40),
        equal = 1,
      }
    end
  end
  popup.show(1, items)
end

return M
