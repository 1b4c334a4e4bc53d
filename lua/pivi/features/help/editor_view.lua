-- What the help agent is told of the editor, within fixed bounds.
local buffers = require("pivi.workspace.buffers")
local entries = require("pivi.session.conversation.entries")
local screen = require("pivi.features.help.screen")
local selections = require("pivi.workspace.selection")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

-- Bytes are counted, so the bound holds however characters are.
local MAX_LINES = 200
local MAX_BYTES = 16000
local SELECTION_LINES = 80
local MESSAGE_LINES = 12
local MAX_WINDOWS = 12
-- Text from the editor never starts a line, so it cannot close the fence.
local OPENING = entries.VIEW_OPENING .. "```\n"
local CLOSING = "\n```" .. entries.VIEW_CLOSING
local CUT = "[the rest is left out]"

---@class pivi.Page
---@field lines string[]
---@field free_lines integer
---@field free_bytes integer

---Adds a heading and as much of `body` as fits.
---@param page pivi.Page
---@param heading string
---@param body string[]
---@param lines integer the most to use
---@param bytes integer the same
local function add(page, heading, body, lines, bytes)
  lines = math.min(lines, page.free_lines)
  bytes = math.min(bytes, page.free_bytes) - #CUT - 1
  ---@param line string
  local function put(line)
    page.lines[#page.lines + 1] = line
    page.free_lines = page.free_lines - 1
    page.free_bytes = page.free_bytes - #line - 1
    lines = lines - 1
    bytes = bytes - #line - 1
  end
  if #body == 0 or lines < 3 or bytes < #heading + 40 then
    return
  end
  put(heading)
  for position, line in ipairs(body) do
    local fitting = text.head(line, math.max(bytes - 1, 0))
    if fitting ~= line or (lines <= 2 and position < #body) then
      put(fitting)
      put(CUT)
      return
    end
    put(line)
  end
end

---@param message string
---@param count integer
---@return string[] # its last lines
local function quoted(message, count)
  local lines = vim.split(text.tail(message, MAX_BYTES), "\n", { trimempty = true })
  return vim.tbl_map(function(line)
    return "| " .. text.one_line(line, 300)
  end, vim.list_slice(lines, math.max(#lines - count + 1, 1)))
end

---@param win integer
---@param folder string
---@return string
local function describe(win, folder)
  local buf = vim.api.nvim_win_get_buf(win)
  local place = vim.api.nvim_win_get_position(win)
  local options = vim.bo[buf]
  local cursor = vim.api.nvim_win_get_cursor(win)
  local size = ("%dx%d"):format(vim.api.nvim_win_get_width(win), vim.api.nvim_win_get_height(win))
  local facts = { ("%s at row %d, column %d"):format(size, place[1] + 1, place[2] + 1) }
  facts[#facts + 1] = vim.api.nvim_win_get_config(win).relative ~= "" and "floating" or nil
  facts[#facts + 1] = win == vim.api.nvim_get_current_win() and "current" or nil
  facts[#facts + 1] = options.filetype ~= "" and "filetype " .. text.one_line(options.filetype, 40) or nil
  facts[#facts + 1] = options.buftype ~= "" and options.buftype or nil
  facts[#facts + 1] = options.buftype == "" and options.modified and "unsaved" or nil
  facts[#facts + 1] = ("cursor %d:%d"):format(cursor[1], cursor[2] + 1)
  facts[#facts + 1] = text.count(vim.api.nvim_buf_line_count(buf), "line")
  local name = buffers.name(buf, folder)
  return ("%d. %s (%s)"):format(vim.api.nvim_win_get_number(win), name, table.concat(facts, "; "))
end

---@param page pivi.Page
---@param selection pivi.Selection
---@param folder string
local function add_selection(page, selection, folder)
  local lines = {}
  for position, line in ipairs(selection.lines) do
    lines[position] = ("%d| %s"):format(selection.first[2] + position - 1, text.head(line, MAX_BYTES))
  end
  local heading = ("Selected in %s, %s:"):format(buffers.name(selection.buf, folder), selections.position(selection))
  add(page, heading, lines, SELECTION_LINES, 6000)
end

---The user's own window comes first, and gets the largest share. pivi's buffers hold other conversations.
---@param page pivi.Page
---@param windows integer[]
local function add_windows(page, windows)
  local first = vim.b.pivi_part and source.find() or vim.api.nvim_get_current_win()
  local shown = {}
  for _, win in ipairs(windows) do
    if not vim.startswith(vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(win)), "pivi://") then
      table.insert(shown, win == first and 1 or #shown + 1, win)
    end
  end
  shown = vim.list_slice(shown, 1, MAX_WINDOWS)
  for position, win in ipairs(shown) do
    local share = math.max(1 / (#shown - position + 1), position == 1 and 0.7 or 0)
    local heading = ("Visible in window %d:"):format(vim.api.nvim_win_get_number(win))
    add(page, heading, screen.lines(win), math.floor(page.free_lines * share), math.floor(page.free_bytes * share))
  end
end

---@param folder string help's own, from which it will read the files that are named
---@param command? vim.api.keyset.create_user_command.command_args
---@return string # to follow the question
function M.take(folder, command)
  local selection = selections.of(command, SELECTION_LINES)
  local frame = OPENING .. CLOSING
  local page = { lines = {}, free_lines = MAX_LINES - text.line_count(frame), free_bytes = MAX_BYTES - #frame }
  local windows = vim.tbl_filter(function(win)
    return not vim.api.nvim_win_get_config(win).hide
  end, vim.api.nvim_tabpage_list_wins(0))
  local editor = ("Neovim %s, %dx%d, tab page %d of %d. Windows:"):format(
    tostring(vim.version()),
    vim.o.columns,
    vim.o.lines,
    vim.fn.tabpagenr(),
    vim.fn.tabpagenr("$")
  )
  local described = vim.tbl_map(function(win)
    return describe(win, folder)
  end, windows)
  add(page, editor, described, MAX_WINDOWS + 2, 2500)
  add(page, "Last error:", quoted(text.head(vim.v.errmsg, 1000), 1000), 8, 1200)
  add(page, "Recent messages:", quoted(vim.fn.execute(MESSAGE_LINES .. "messages"), MESSAGE_LINES), 20, 4000)
  if selection then
    add_selection(page, selection, folder)
  end
  add_windows(page, windows)
  return OPENING .. table.concat(page.lines, "\n") .. CLOSING
end

return M
