-- Highlights code in its own language: with a tree-sitter parser where one is installed, else with Vim's syntax file.
local scratch = require("pivi.base.scratch")

local M = {}

-- How far around the lines on screen the code is read, to find a string or a comment that they are in.
M.CONTEXT_LINES = 60
M.MAX_LINE_BYTES = 1000

local ALIASES = { shell = "sh", console = "sh", golang = "go", ["c++"] = "cpp", ["c#"] = "cs", ts = "typescript" }

---@type table<string, boolean>
local has_syntax = setmetatable({}, {
  __index = function(known, filetype)
    local file = ("syntax/%s.vim"):format(filetype)
    known[filetype] = filetype:find("^[%w_]+$") ~= nil and #vim.api.nvim_get_runtime_file(file, false) > 0
    return known[filetype]
  end,
})

---@type table<string, vim.treesitter.Query|false>
local queries = setmetatable({}, {
  __index = function(known, filetype)
    local language = vim.treesitter.language.get_lang(filetype) or filetype
    -- A parser and its queries are installed apart, and need not agree.
    local ok, query = pcall(function()
      return vim.treesitter.language.add(language) and vim.treesitter.query.get(language, "highlights")
    end)
    known[filetype] = ok and query or false
    return known[filetype]
  end,
})

---@param path string
---@return string?
function M.filetype_of_file(path)
  local name = vim.fs.basename(path)
  return not name:find("%c")
      and (ALIASES[name:match("%.(%w+)$")] or vim.filetype.match({ filename = name, contents = { "" } }))
    or nil
end

---@param language string as a code fence names it
---@return string?
function M.filetype_of_language(language)
  language = language:lower()
  if language == "" or #language > 30 then
    return nil
  end
  return ALIASES[language] or has_syntax[language] and language or M.filetype_of_file("code." .. language)
end

---@class pivi.Excerpt
---@field lines string[]
---@field from integer the first of them to highlight
---@field to integer the last
---@field highlight fun(line: integer, start: integer, stop: integer, group: string|integer, priority?: integer)

---@param excerpt pivi.Excerpt
---@param query vim.treesitter.Query
local function paint_with_parser(excerpt, query)
  local lines = excerpt.lines
  local source = table.concat(lines, "\n")
  local tree = vim.treesitter.get_string_parser(source, query.lang, { injections = { [query.lang] = "" } }):parse()[1]
  local order = 0
  for id, node in query:iter_captures(tree:root(), source, excerpt.from - 1, excerpt.to) do
    local capture = query.captures[id]
    if not capture:find("^_") and not capture:find("spell$") and capture ~= "conceal" then
      local top, start, bottom, stop = node:range()
      order = math.min(order + 1, 60000)
      for row = math.max(top, excerpt.from - 1), math.min(bottom, excerpt.to - 1) do
        local group = ("@%s.%s"):format(capture, query.lang)
        excerpt.highlight(
          row + 1,
          row == top and start or 0,
          row == bottom and stop or #lines[row + 1],
          group,
          100 + order
        )
      end
    end
  end
end

---@type table<string, integer>
local syntax_buffers = {}

---@param filetype string
---@return integer buf
local function syntax_buffer(filetype)
  local buf = syntax_buffers[filetype]
  if not buf or not vim.api.nvim_buf_is_loaded(buf) then
    buf = scratch.buffer()
    vim.bo[buf].undolevels = -1
    vim.bo[buf].syntax = filetype
    syntax_buffers[filetype] = buf
  end
  return buf
end

---@param line string
---@param number integer its line in the current buffer
---@param emit fun(start: integer, stop: integer, group: integer)
local function read_syntax(line, number, emit)
  local start = 0
  local group = 0
  local column = 1
  while column <= #line do
    local id = vim.fn.synID(number, column, 1)
    if id ~= group then
      emit(start, column - 1, group)
      start = column - 1
      group = id
    end
    -- A word that ends as it starts has one colour, which saves most of the calls.
    local _, stop = line:find("^[%w_\128-\255]+", column)
    stop = stop or select(2, line:find("^%s+", column))
    column = (stop and stop > column and vim.fn.synID(number, stop, 1) == id and stop or column) + 1
  end
  emit(start, #line, group)
end

---@param excerpt pivi.Excerpt
---@param filetype string
local function paint_with_syntax(excerpt, filetype)
  local buf = syntax_buffer(filetype)
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, excerpt.lines)
  vim.api.nvim_buf_call(buf, function()
    for number = excerpt.from, excerpt.to do
      read_syntax(excerpt.lines[number], number, function(start, stop, group)
        if group ~= 0 then
          excerpt.highlight(number, start, stop, group)
        end
      end)
    end
  end)
end

---@param canvas pivi.Canvas
---@param filetype? string
---@param margin_of? fun(line: string, number: integer): integer? the bytes before a line's code; nil for a line that has none
function M.paint(canvas, filetype, margin_of)
  if not filetype then
    return
  elseif canvas.put_off and rawget(queries, filetype) == nil then
    -- A parser and its query can take longer to load than a frame, so the text shows first.
    canvas.put_off(function()
      local _ = queries[filetype]
    end)
    return
  end
  local first = math.max(canvas.from - M.CONTEXT_LINES, 1)
  local lines = canvas:lines(first, math.min(canvas.to + M.CONTEXT_LINES, canvas.count))
  local margins = {}
  for number, line in ipairs(lines) do
    margins[number] = #line <= M.MAX_LINE_BYTES
        and (margin_of and margin_of(line, first + number - 1) or not margin_of and 0)
      or #line
    lines[number] = line:sub(margins[number] + 1)
  end
  ---@type pivi.Excerpt
  local excerpt = {
    lines = lines,
    from = canvas.from - first + 1,
    to = canvas.to - first + 1,
    highlight = function(line, start, stop, group, priority)
      canvas:highlight(first + line - 1, margins[line] + start, margins[line] + stop, group, priority)
    end,
  }
  M.paint_excerpt(excerpt, filetype)
end

---@param excerpt pivi.Excerpt
---@param filetype string
function M.paint_excerpt(excerpt, filetype)
  local query = filetype ~= "" and queries[filetype]
  if query then
    paint_with_parser(excerpt, query)
  elseif has_syntax[filetype] then
    paint_with_syntax(excerpt, filetype)
  end
end

---Highlights a whole buffer. A filetype would also start the user's language servers on it.
---@param buf integer
---@param filetype? string
function M.highlight_buffer(buf, filetype)
  if filetype and queries[filetype] then
    vim.treesitter.start(buf, queries[filetype].lang)
  elseif filetype and has_syntax[filetype] then
    vim.bo[buf].syntax = filetype
  end
end

---Frees the buffers, before the module is loaded anew.
function M.close()
  vim.tbl_map(scratch.delete, syntax_buffers)
end

return M
