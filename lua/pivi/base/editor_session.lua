-- `:mksession` stores pivi's windows by the names of their buffers. Loading it makes empty buffers of those names.
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")

local M = {}

---@param suffix string
local function rename_all(suffix)
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[buf].pivi_name then
      scratch.give_name(buf, vim.b[buf].pivi_name .. suffix)
    end
  end
end

---Wipes out the empty buffers that an editor session or a renaming left under pivi's names, with their windows.
function M.delete_dead_buffers()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local dead = scratch.is_own(buf) and not vim.b[buf].pivi_name
    if dead and vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= 1 then
      scratch.delete(buf)
    end
  end
end

local loading = false

---For the moment before an editor session names a buffer, since it stops at E95 if that name is in use.
function M.make_way()
  if loading then
    return
  end
  loading = true
  -- Neovim 0.11 tells of each name, up to a hit-enter prompt.
  local talkative = vim.o.shortmess
  vim.opt.shortmess:append("F")
  local quiet = vim.o.shortmess
  M.delete_dead_buffers()
  rename_all(".aside")
  scheduler.outside(function()
    loading = false
    -- The session's last lines may have put the user's own value back.
    if vim.o.shortmess == quiet then
      vim.o.shortmess = talkative
    end
    M.delete_dead_buffers()
    rename_all("")
    M.delete_dead_buffers()
  end)
end

return M
