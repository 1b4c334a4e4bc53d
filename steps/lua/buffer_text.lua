-- Returns the text of the loaded buffer with this name or path, and the names of all loaded buffers.

---@type string, string
local name, path = ...

---@type string?
local text
---@type string[]
local names = {}
for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
  if vim.api.nvim_buf_is_loaded(buffer) then
    local full = vim.api.nvim_buf_get_name(buffer)
    table.insert(names, vim.fn.bufname(buffer))
    if full == name or full == path then
      text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
    end
  end
end
return { text = text, names = names }
