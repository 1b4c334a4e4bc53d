-- Keeps swap files out of what pivi does unseen: each holds a descriptor, and another editor's raises a prompt.
local M = {}

---@param command string
---@return string? failure
function M.run_unasked(command)
  local flags = vim.o.shortmess
  vim.cmd("noautocmd set shortmess+=A")
  local ok, failure = pcall(vim.api.nvim_command, command)
  if not flags:find("A", 1, true) then
    vim.cmd("noautocmd set shortmess-=A")
  end
  return not ok and tostring(failure) or nil
end

---Loads a buffer. If the user's settings give it a swap file, it keeps that only once the user goes to it.
---@param buf integer
---@return string? failure
function M.load_without(buf)
  local failure = M.run_unasked(("silent call bufload(%d)"):format(buf))
  if vim.api.nvim_buf_is_valid(buf) and vim.bo[buf].swapfile then
    vim.bo[buf].swapfile = false
    vim.api.nvim_create_autocmd({ "BufEnter", "WinEnter" }, {
      buffer = buf,
      callback = function(event)
        if vim.fn.win_gettype() ~= "autocmd" then
          vim.api.nvim_del_autocmd(event.id)
          M.run_unasked("setlocal swapfile")
        end
      end,
    })
  end
  return failure
end

return M
