-- What the user has in the editor.
local look = { state = require("pivi").status().state, mode = vim.fn.mode(), prompt = "", windows = {} }
look.buffers, look.failures = vim.empty_dict(), vim.tbl_map(vim.inspect, require("pivi").failures())

---@param buf integer
---@return string # the filetype of one of pivi's buffers, or else the file's path in the project
local function name_of(buf)
  local filetype = vim.bo[buf].filetype
  return vim.startswith(filetype, "pivi") and filetype or vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buf), ":.")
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
local reviews = require("pivi.features.review.queue")

---@param review? pivi.Review
---@return boolean
local function is_of_command(review)
  return review ~= nil and vim.startswith(vim.api.nvim_buf_get_name(review.buf), "pivi://review/changes")
end

look.review = reviews.shown() ~= nil
look.sheet = vim.iter(reviews.all()):any(is_of_command)
look.sheet_shows = is_of_command(reviews.shown())
local session = require("pivi.session.registry").active()
look.awaited = session ~= nil and require("pivi.ui.views").of(session).badges["pivi.review"] ~= nil
look.session = session and session.info.file or ""
return look
