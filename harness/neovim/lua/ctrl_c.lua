-- Neovim takes a Ctrl-C that it reads amid a redraw for an interrupt, even where the key is mapped.
local M = {}

---Puts Ctrl-C in the typeahead, where it cannot interrupt, if an editor at rest would take it as a key.
---@return boolean fed
function M.feed()
  local mode = vim.api.nvim_get_mode().mode
  local mapped = vim.fn.maparg("<C-c>", mode:find("^[vV\22]") and "x" or mode:sub(1, 1)) ~= ""
  -- A command that is still running is to be interrupted, mapping or not.
  local is_key = mode == "t" or mapped and vim.fn.state("S") == ""
  if is_key then
    vim.api.nvim_feedkeys(vim.keycode("<C-c>"), "t", false)
  end
  return is_key
end

return M
