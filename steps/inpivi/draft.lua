-- Puts a text in place of the draft, in the prompt that has the cursor.
local text = ...
assert(vim.bo.filetype == "pivi-prompt", "the cursor is not in pivi's prompt")
vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(text, "\n"))
