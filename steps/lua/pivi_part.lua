-- Finds the transcript or the prompt that this tab page shows, by its filetype alone.
local filetype = ...
for _, win in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
  local buf = vim.api.nvim_win_get_buf(win)
  if vim.bo[buf].filetype == filetype then
    local text = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
    return { window = vim.api.nvim_win_get_number(win), text = text }
  end
end
return { window = 0, text = "" }
