-- Lines of code that are in no buffer, as virtual lines: in their syntax colours, and wrapped so that none is hidden.
local code = require("pivi.ui.code")
local text = require("pivi.base.text")

local M = {}

-- A preview shows only the end of a long text, so that a frame costs the same however much has come.
local PREVIEW_LINES = 12
local PREVIEW_LINE_BYTES = 400

---@alias pivi.VirtualLine [string, string|(string|integer)[]][]

---@param lines string[]
---@param filetype string
---@return table<integer, string|integer>[] # each line's groups, by byte
local function colours_of(lines, filetype)
  local colours = {}
  local short = {}
  for number, line in ipairs(lines) do
    colours[number] = {}
    short[number] = #line <= code.MAX_LINE_BYTES and line or ""
  end
  code.paint_excerpt({
    lines = short,
    from = 1,
    to = #short,
    highlight = function(line, start, stop, group)
      for byte = start + 1, stop do
        colours[line][byte] = group
      end
    end,
  }, filetype)
  return colours
end

---@param lines string[]
---@param buf integer whose language and tabs they have
---@param width integer
---@param most integer rows
---@param background string
---@param filetype? string in place of the buffer's
---@return pivi.VirtualLine[] rows
---@return integer whole how many of the lines show in full
function M.rows(lines, buf, width, most, background, filetype)
  local shown = vim.list_slice(lines, 1, most)
  local rows = {}
  local tabstop = vim.bo[buf].tabstop
  local colours = shown[1] and colours_of(shown, filetype or vim.bo[buf].filetype) or {}
  for number, line in ipairs(shown) do
    local row = {}
    local cells = 0
    local function end_row()
      row[#row + 1] = { (" "):rep(width - cells), background }
      rows[#rows + 1] = row
      row = {}
      cells = 0
    end
    for byte, character in line:gmatch("()(.[\128-\191]*)") do
      local group = colours[number][byte] or background
      local piece = character == "\t" and (" "):rep(tabstop - cells % tabstop) or vim.fn.strtrans(character)
      local size = vim.api.nvim_strwidth(piece)
      if cells + size > width then
        end_row()
      end
      if #rows >= most then
        return rows, number - 1
      elseif row[1] and row[#row][2][2] == group then
        row[#row][1] = row[#row][1] .. piece
      else
        row[#row + 1] = { piece, { background, group } }
      end
      cells = cells + size
    end
    if #rows >= most then
      return rows, number - 1
    end
    end_row()
  end
  return rows, #shown
end

---Text that the model is still writing.
---@param coming string
---@param indent string what stands before it on its first line
---@param buf integer
---@return [string, string][][]
function M.preview(coming, indent, buf)
  local window = PREVIEW_LINES * PREVIEW_LINE_BYTES
  local tail = #coming > window and coming:sub(coming:find("[^\128-\191]", -window) or 1) or indent .. coming
  local lines = text.lines((tail:gsub("\r?\n$", "")))
  local shown = {}
  local tab = (" "):rep(vim.bo[buf].tabstop)
  if #lines > PREVIEW_LINES or #coming > window then
    shown[1] = { { "⋯", "PiviGhost" } }
  end
  for position = math.max(#lines - PREVIEW_LINES + 1, 1), #lines do
    local line = text.head(lines[position], PREVIEW_LINE_BYTES):gsub("\t", tab):gsub("%c", "")
    shown[#shown + 1] = { { line, "PiviGhost" } }
  end
  return shown
end

---@param buf integer
---@param namespace integer
---@param marks? integer[] all of the namespace, if there is no list
function M.erase(buf, namespace, marks)
  if not vim.api.nvim_buf_is_valid(buf) or (marks and not marks[1]) then
    return
  elseif not marks then
    vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  end
  for _, id in ipairs(marks or {}) do
    vim.api.nvim_buf_del_extmark(buf, namespace, id)
  end
  -- Neovim leaves deleted virtual lines on the screen if they reached past the window's end.
  vim.api.nvim__redraw({ buf = buf, valid = false, flush = false })
end

return M
