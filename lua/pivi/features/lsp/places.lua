-- Places that servers name, as lines of `path:line:column: text`. ui/tools/places.lua reads those back.
local buffers = require("pivi.workspace.buffers")
local listing = require("pivi.base.listing")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

---@class pivi.LspPlace
---@field uri string
---@field position lsp.Position
---@field encoding "utf-8"|"utf-16"|"utf-32"
---@field label? string in place of the line's text

---@param uri string
---@return string? path
function M.path_of(uri)
  return vim.startswith(uri, "file:") and vim.uri_to_fname(uri) or nil
end

---@param uri string
---@return string[] # as the server has them: a buffer's, or else the file's
local function lines_of(uri)
  local path = M.path_of(uri)
  local buf = path and buffers.find(path)
  if buf then
    return vim.api.nvim_buf_get_lines(buf, 0, -1, true)
  end
  local content = path and paths.read(path, buffers.MAX_BYTES) or ""
  return text.lines(text.without_bom(content))
end

---@param name string
---@param row integer
---@param offset integer
---@param words string
---@return string
function M.line(name, row, offset, words)
  return ("%s:%d:%d: %s"):format(text.one_line(name, 1000), row + 1, offset + 1, text.one_line(words, 300))
end

---@param places pivi.LspPlace[]
function M.sort(places)
  table.sort(places, function(a, b)
    if a.uri ~= b.uri then
      return a.uri < b.uri
    elseif a.position.line ~= b.position.line then
      return a.position.line < b.position.line
    end
    return a.position.character < b.position.character
  end)
end

---@param places pivi.LspPlace[]
---@param cwd string
---@return string[] # each place once, though several servers name it
function M.describe(places, cwd)
  local files = {}
  local seen = {}
  local lines = {}
  for index, place in ipairs(places) do
    if #lines == listing.MAX_LINES then
      lines[#lines + 1] = listing.more(#places - index + 1)
      break
    end
    files[place.uri] = files[place.uri] or lines_of(place.uri)
    local source = files[place.uri][place.position.line + 1]
    local character = place.position.character
    local offset = source and vim.str_byteindex(source, place.encoding, character, false) or character
    local name = paths.shorten(M.path_of(place.uri) or place.uri, cwd)
    local line = M.line(name, place.position.line, offset, place.label or vim.trim(source or ""))
    lines[#lines + 1] = not seen[line] and line or nil
    seen[line] = true
  end
  return lines
end

return M
