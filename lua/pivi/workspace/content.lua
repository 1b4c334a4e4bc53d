-- What a change to a file starts from. A buffer's options need not say how its file is stored: .editorconfig, for
-- one, sets them after the read. So the file's own format is the one in which its bytes come nearest to the buffer's text.
local buffers = require("pivi.workspace.buffers")
local encoding = require("pivi.workspace.encoding")
local formats = require("pivi.workspace.file_format")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

local BOM_AS_LATIN1 = "ï»¿"

---@class pivi.Wanted
---@field text string
---@field format pivi.FileFormat in which the file holds it

---@class pivi.Content: pivi.Wanted
---@field direct? true the buffer cannot give the file back, so this is the file's own bytes, and a save goes around it
---@field lossy? true the same, but the buffer has unsaved text

---@param bytes string
---@param first string an encoding
---@return pivi.Content[]
local function decodings_of(bytes, first)
  local names = { first, "utf-8", "latin1", vim.split(vim.o.fileencodings, ","), "utf-16le", "utf-16" }
  local has_nul = bytes:find("\0", 1, true)
  local tried = { ["ucs-bom"] = true, default = true, [""] = true }
  local ways = {}
  for name in vim.iter(names):flatten() do
    if not tried[name] and (has_nul or not (name:find("^utf%-16") or name:find("^ucs%-"))) then
      tried[name] = true
      vim.list_extend(ways, encoding.decodings(bytes, name))
    end
  end
  return ways
end

---@param content string
---@return table<string, true> # its words, and the characters in which two decodings can differ
local function pieces_of(content)
  local pieces = {}
  for _, pattern in ipairs({ "%w+", "\r+\n?", "[%z\128-\255][\128-\191]*" }) do
    for piece in content:gmatch(pattern) do
      pieces[piece] = true
    end
  end
  return pieces
end

---@param ways pivi.Content[]
---@param content string
---@return pivi.Content[] # those that share the most with it
local function nearest(ways, content)
  local equal = vim.tbl_filter(function(way)
    return way.text == content
  end, ways)
  if equal[1] then
    return equal
  end
  local own = pieces_of(content)
  local scores = {}
  local best = -math.huge
  for _, way in ipairs(ways) do
    if not scores[way.text] then
      local score = vim.startswith(way.text, BOM_AS_LATIN1) and -1 or 0
      for piece in pairs(pieces_of(way.text)) do
        local is_left_by_wrong_decoding = piece:find("^[%z\r]") or piece == text.BOM
        score = score + (own[piece] and 3 or is_left_by_wrong_decoding and -1 or 0)
      end
      scores[way.text] = score
      best = math.max(best, score)
    end
  end
  return vim.tbl_filter(function(way)
    return scores[way.text] == best
  end, ways)
end

---@param ways pivi.Content[]
---@param bytes string
---@param options pivi.FileFormat which win where the bytes do not tell
---@return pivi.Content? # one that gives the bytes back
local function faithful(ways, bytes, options)
  for changes = 0, vim.tbl_count(options) do
    for _, way in ipairs(ways) do
      if vim.tbl_count(formats.difference(way.format, options) or {}) == changes then
        if encoding.encode(way.text, way.format) == bytes then
          return way
        end
      end
    end
  end
end

---@param bytes string
---@param options pivi.FileFormat
---@return boolean # whether both are UTF-8 with LF and no mark, as most are
local function is_plain(bytes, options)
  return not formats.difference(options, formats.plain())
    and not (bytes:find("\r", 1, true) or bytes:find("\0", 1, true) or vim.startswith(bytes, text.BOM))
    and encoding.is_utf8(bytes)
end

---@param buf integer in step with its file
---@return pivi.Content
function M.of(buf)
  local content = buffers.text(buf)
  local options = formats.of(buf)
  local bytes = paths.read(vim.api.nvim_buf_get_name(buf), buffers.MAX_BYTES)
  if not bytes or vim.bo[buf].modified and is_plain(bytes, options) or encoding.encode(content, options) == bytes then
    return { text = content, format = options }
  end
  local stored = faithful(nearest(decodings_of(bytes, options.fileencoding), content), bytes, options)
  if vim.bo[buf].modified then
    -- Neovim writes a last CTRL-Z as one byte, also in UTF-16.
    local is_lossy = not stored or vim.bo[buf].endoffile and bytes:find("\0", 1, true) ~= nil
    return { text = content, format = stored and stored.format or options, lossy = is_lossy or nil }
  elseif stored and stored.text == content then
    return stored
  end
  return { text = bytes, format = formats.plain(), direct = true }
end

return M
