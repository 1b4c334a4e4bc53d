vim.api.nvim_set_current_win(vim.iter(vim.api.nvim_list_wins()):find(function(win)
  return vim.bo[vim.api.nvim_win_get_buf(win)].filetype == "pivi"
end))
