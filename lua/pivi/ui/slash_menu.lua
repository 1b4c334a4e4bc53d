-- Offers the slash commands, in Neovim's own completion menu, when the draft starts with a slash.
local slash = require("pivi.session.slash")
local text = require("pivi.text")

local M = {}

local KINDS = { prompt = "template", pivi = "" }

---@param session pivi.Session
function M.offer(session)
  if vim.api.nvim_get_current_buf() ~= session.prompt.buf or vim.fn.mode() ~= "i" or vim.fn.line(".") > 1 then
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
  vim.fn.complete(1, items)
end

---@param session pivi.Session
---@param buf integer its prompt's
function M.attach(session, buf)
  local group, typed = vim.api.nvim_create_augroup("pivi.prompt." .. buf, { clear = false }), false
  vim.bo[buf].completeopt = "menuone,noselect"
  local offered_for, in_mention = "", false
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
        typed, offered_for = false, line
        local was_in_mention = in_mention
        in_mention = (in_mention or line:find("@", 1, true) ~= nil) and require("pivi.ui.mention_menu").offer(session)
        local over = not in_mention and (was_in_mention or line:find("^/%S*%s"))
        if over and vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "mode" }).mode == "eval" then
          vim.fn.complete(vim.fn.col("."), {})
        end
        M.offer(session)
      end
    end,
  })
end

return M
