-- Shows the text of an edit or a write in its buffer while the model is still writing it. Only extmarks change.
local buffers = require("pivi.workspace.buffers")
local entries = require("pivi.session.conversation.entries")
local follow = require("pivi.features.follow.window")
local located = require("pivi.ui.tools.located")
local text = require("pivi.base.text")
local virtual_code = require("pivi.ui.virtual_code")

local M = {}

-- Only the newest parts of an edit show, so that a frame costs the same however many have come.
local MAX_PARTS = 100

local namespace = vim.api.nvim_create_namespace("pivi.ghost")

---@class pivi.Ghost
---@field buf integer
---@field marks integer[]
---@field line? integer where its newest part is
---@field version? string of the buffer when `found` was filled
---@field content? string
---@field offset? integer where in it the last old text was found
---@field found table<string, [integer, integer, integer, integer]|false> where each old text is

---@param buf integer
---@param offset integer bytes before the place
---@return integer row
---@return integer column
local function position_at(buf, offset)
  local row = 0
  local last = vim.api.nvim_buf_line_count(buf) - 1
  while row < last do
    local middle = math.ceil((row + last) / 2)
    if vim.api.nvim_buf_get_offset(buf, middle) <= offset then
      row = middle
    else
      last = middle - 1
    end
  end
  return row, offset - vim.api.nvim_buf_get_offset(buf, row)
end

---@param ghost pivi.Ghost
---@param old string
---@return [integer, integer, integer, integer]|false # first row and column, last row and end column
local function locate(ghost, old)
  local version = buffers.version(ghost.buf)
  if ghost.version ~= version then
    ghost.version = version
    ghost.content = buffers.text(ghost.buf)
    ghost.found = {}
    ghost.offset = 1
  end
  if ghost.found[old] == nil then
    local wanted = old:gsub("\r\n", "\n"):gsub("\n$", "")
    -- Parts mostly come in the file's order, and Pi takes only a text that is there once.
    local start, stop = ghost.content:find(wanted, ghost.offset, true)
    if not start then
      start, stop = ghost.content:find(wanted, 1, true)
    end
    ghost.found[old] = false
    if start and stop and old ~= "" then
      local row, column = position_at(ghost.buf, start - 1)
      ghost.found[old] = { row, column, position_at(ghost.buf, stop) }
      ghost.offset = start
    end
  end
  return ghost.found[old]
end

---@param ghost pivi.Ghost
---@param row integer
---@param column integer
---@param options vim.api.keyset.set_extmark
local function mark(ghost, row, column, options)
  options.strict = false
  ghost.marks[#ghost.marks + 1] = vim.api.nvim_buf_set_extmark(ghost.buf, namespace, row, column, options)
end

---@param ghost pivi.Ghost
---@param args table
---@return integer? line where the newest part goes
local function draw_edits(ghost, args)
  local line
  local edits = type(args.edits) == "table" and args.edits or { args }
  for position = math.max(#edits - MAX_PARTS, 0) + 1, #edits do
    local edit = edits[position]
    local place = type(edit) == "table" and type(edit.newText) == "string" and locate(ghost, text.of(edit.oldText))
    if place then
      local row, column, last_row, end_column = unpack(place)
      local indent = vim.api.nvim_buf_get_text(ghost.buf, row, 0, row, column, {})[1]
      mark(ghost, row, column, { end_row = last_row, end_col = end_column, hl_group = "PiviGhostOld" })
      mark(ghost, last_row, 0, { virt_lines = virtual_code.preview(edit.newText, indent, ghost.buf) })
      line = last_row + 1
    end
  end
  return line
end

---@param ghost pivi.Ghost
local function erase(ghost)
  virtual_code.erase(ghost.buf, namespace, ghost.marks)
  ghost.marks = {}
end

---@param session pivi.Session
---@param call pivi.Call
---@param ghost? pivi.Ghost
---@return pivi.Ghost?
local function draw(session, call, ghost)
  local args = entries.current_args(call)
  if not ghost or not vim.api.nvim_buf_is_loaded(ghost.buf) then
    -- With nothing after it, the path may be only the start of another.
    local path = type(args.path) == "string"
      and vim.tbl_count(args) > 1
      and located.of(call, args.path, session.workspace.root)
    local buf = path and (follow.window() and buffers.load or buffers.find)(path)
    if not buf or buffers.too_large(buffers.size(buf)) then
      return nil
    end
    ghost = { buf = buf, marks = {}, found = {} }
  end
  if vim.b[ghost.buf].pivi_reviewed then
    return ghost
  end
  local line = call.name == "edit" and draw_edits(ghost, args) or nil
  if call.name == "write" and type(args.content) == "string" then
    line = 1
    mark(ghost, 0, 0, { virt_lines = virtual_code.preview(args.content, "", ghost.buf) })
  end
  if line and line ~= ghost.line then
    ghost.line = line
    follow.go_to({ path = vim.api.nvim_buf_get_name(ghost.buf), line = line })
  end
  return ghost
end

---Draws the calls that have not run yet, and takes away the ghosts of all others.
---@param session pivi.Session
---@param earlier table<string, pivi.Ghost> what the last update gave
---@return table<string, pivi.Ghost> # by the ids of their calls
function M.update(session, earlier)
  local now = {}
  vim.tbl_map(erase, earlier)
  for _, call in ipairs(session.live:open_calls()) do
    if (call.name == "edit" or call.name == "write") and call.id then
      now[call.id] = draw(session, call, earlier[call.id])
    end
  end
  return now
end

return M
