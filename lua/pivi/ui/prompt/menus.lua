-- Opens and closes the prompt's completion menus as the user types.
local popup = require("pivi.ui.prompt.popup")
local slash_menu = require("pivi.ui.prompt.slash_menu")

local M = {}

---@param session pivi.Session
---@param buf integer its prompt's
---@param hooks pivi.ViewHooks
function M.attach(session, buf, hooks)
  local group = vim.api.nvim_create_augroup("pivi.prompt." .. buf, { clear = false })
  local typed = false
  local offered_for = ""
  local in_mention = false
  -- Only typing and erasing open the menu: choosing from it changes the text too.
  vim.api.nvim_create_autocmd("InsertCharPre", {
    group = group,
    buffer = buf,
    callback = function()
      typed = true
    end,
  })
  vim.api.nvim_create_autocmd({ "TextChangedI", "TextChangedP" }, {
    group = group,
    buffer = buf,
    callback = function()
      local line = vim.api.nvim_get_current_line()
      local erased = #line < #offered_for and vim.startswith(offered_for, line)
      if (typed or erased) and vim.fn.complete_info({ "selected" }).selected < 0 then
        typed = false
        offered_for = line
        local was_in_mention = in_mention
        in_mention = (in_mention or line:find("@", 1, true) ~= nil) and hooks.offer_mentions(session)
        local over = not in_mention and (was_in_mention or line:find("^/%S*%s"))
        if over then
          popup.close()
        end
        slash_menu.offer(session, buf)
        hooks.offer_completions(session)
      end
    end,
  })
end

return M
