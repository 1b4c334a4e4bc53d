-- What the user has in the editor.
local look = { state = require("pivi").status().state, mode = vim.fn.mode(), prompt = "", windows = {} }
look.buffers, look.failures = vim.empty_dict(), vim.tbl_map(vim.inspect, require("pivi").failures())

---@param buf integer
---@return string # the filetype of one of pivi's buffers, or else the file's name
local function name_of(buf)
  local filetype = vim.bo[buf].filetype
  return vim.startswith(filetype, "pivi") and filetype or vim.fs.basename(vim.api.nvim_buf_get_name(buf))
end

for _, buf in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, vim.api.nvim_list_bufs())) do
  local text = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n") .. "\n"
  look.buffers[name_of(buf)] = { number = buf, text = text, unsaved = vim.bo[buf].modified }
  if name_of(buf) == "pivi-prompt" then
    look.prompt = look.prompt .. text
  end
end
for number = 1, vim.fn.winnr("$") do
  look.windows[number] = name_of(vim.fn.winbufnr(number))
end
look.current = name_of(vim.api.nvim_get_current_buf())
look.review = require("pivi.features.review.queue").shown() ~= nil
local session = require("pivi.session.registry").active()
look.awaited = session ~= nil and require("pivi.ui.views").of(session).badges["pivi.review"] ~= nil
return look
