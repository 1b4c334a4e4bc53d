-- Keeps swap files out of what pivi does unseen: each holds a descriptor, and another editor's raises a prompt.
local notify = require("pivi.base.notify")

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

---Neovim would have offered to recover, had the user opened the file first.
---@param buf integer
local function tell_of_crash(buf)
  local own = vim.fn.swapname(buf)
  -- Each further swap file of a name ends in an earlier letter.
  for letter = (own:byte(-1) or math.huge) + 1, ("p"):byte() do
    local other = vim.fn.swapinfo(own:sub(1, -2) .. string.char(letter))
    if other.dirty == 1 and other.pid == 0 then
      notify.brief("warning", "a swap file has unsaved text of this file; :recover restores it")
    end
  end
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
          tell_of_crash(buf)
        end
      end,
    })
  end
  return failure
end

return M
