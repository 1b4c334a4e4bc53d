-- `vim.ui.select`, with its title on screen.

---With no command line, Neovim's own list loses its first row, which is the question.
---@generic T
---@param items T[]
---@param options table as `vim.ui.select` takes them
---@param on_choice fun(item?: T, index?: integer)
local function choose(items, options, on_choice)
  local is_neovims = debug.getinfo(vim.ui.select, "S").source:find("vim/ui%.?l?u?a?$") ~= nil
  local lent = is_neovims and vim.o.cmdheight == 0
  local function give_back()
    if lent then
      lent = false
      vim.o.cmdheight = 0
    end
  end
  if lent then
    vim.o.cmdheight = 1
    vim.cmd.redraw()
  end
  local shown, problem = pcall(vim.ui.select, items, options, function(...)
    give_back()
    on_choice(...)
  end)
  give_back()
  if not shown then
    error(problem, 0)
  end
end

return choose
