-- A table's cell as it shows: without its markup, in its colours, and broken into rows.
local M = {}

---@class pivi.Glyph
---@field text string
---@field width integer
---@field groups? string[]

---@param text string
---@param spans pivi.Span[]
---@return string # what is left of it on screen
function M.shown(text, spans)
  local hidden = vim.tbl_filter(function(span)
    return span.shown ~= nil
  end, spans)
  table.sort(hidden, function(left, right)
    return left.start < right.start
  end)
  local pieces = {}
  local done = 0
  for _, span in ipairs(hidden) do
    pieces[#pieces + 1] = span.start >= done and text:sub(done + 1, span.start) .. span.shown or nil
    done = math.max(done, span.stop)
  end
  return vim.fn.strtrans(((table.concat(pieces) .. text:sub(done + 1)):gsub("%z", "\n"):gsub("\t", " ")))
end

---@param text string
---@param spans pivi.Span[]
---@param group? string under those of the spans
---@return pivi.Glyph[]
function M.glyphs(text, spans, group)
  local shown, groups = {}, {}
  for _, span in ipairs(spans) do
    for byte = span.start + 1, span.stop do
      shown[byte] = span.shown and (byte == span.start + 1 and span.shown or "") or shown[byte]
      groups[byte] = span.group and vim.list_extend(groups[byte] or { group }, { span.group }) or groups[byte]
    end
  end
  local glyphs = {}
  local byte = 1
  -- Vimscript knows which characters join, and has a newline for a NUL.
  for _, character in ipairs(vim.fn.split(text:gsub("%z", "\n"):gsub("\t", " "), [[\zs]])) do
    local look = shown[byte] or character:find("^[ -~]$") and character or vim.fn.strtrans(character)
    if look ~= "" then
      glyphs[#glyphs + 1] = { text = look, width = vim.api.nvim_strwidth(look), groups = groups[byte] or { group } }
    end
    byte = byte + #character
  end
  return glyphs
end

---@param glyphs pivi.Glyph[]
---@param first integer
---@param width integer
---@return integer # the last glyph of the row that starts with `first`
local function row_end(glyphs, first, width)
  local at_word
  for position = first, #glyphs do
    local glyph = glyphs[position]
    -- Chinese and Japanese put no space between words.
    if position > first and (glyph.text == " " or glyph.width == 2) then
      at_word = position - 1
    end
    width = width - glyph.width
    if width < 0 then
      return at_word or math.max(position - 1, first)
    end
  end
  return #glyphs
end

---@param glyphs pivi.Glyph[]
---@param width integer
---@return {chunks: pivi.Chunks, width: integer}[]
function M.rows(glyphs, width)
  local rows = {}
  local first = 1
  while first <= #glyphs do
    local row = { chunks = {}, width = 0 }
    local last = row_end(glyphs, first, width)
    for position = first, last do
      local glyph, chunk = glyphs[position], row.chunks[#row.chunks]
      if chunk and vim.deep_equal(chunk[2], glyph.groups) then
        chunk[1] = chunk[1] .. glyph.text
      else
        row.chunks[#row.chunks + 1] = { glyph.text, glyph.groups }
      end
      row.width = row.width + glyph.width
    end
    rows[#rows + 1] = row
    first = last + 1
    while glyphs[first] and glyphs[first].text == " " do
      first = first + 1
    end
  end
  return rows
end

return M
