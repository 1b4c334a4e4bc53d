-- Returns the lines and the folds of the current window, which must show all of them.
local folds = {}
for line = 1, vim.fn.line("$") do
  folds[line] = ("%d: level %d, closed at %d"):format(line, vim.fn.foldlevel(line), vim.fn.foldclosed(line))
end
assert(vim.fn.line("w$") == vim.fn.line("$"), "the screen is too small")
return { Lines = vim.api.nvim_buf_get_lines(0, 0, -1, true), Folds = folds }
