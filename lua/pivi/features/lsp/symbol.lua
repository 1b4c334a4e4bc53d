-- From a line and a name, which a model can give, to a position, which a server needs.
local buffers = require("pivi.workspace.buffers")
local text = require("pivi.base.text")

local M = {}

local WORD = "[%w_\128-\255]"

---@class pivi.SymbolArgs
---@field path string
---@field line integer
---@field symbol string
---@field occurrence? integer

---@class pivi.Symbol
---@field buf integer
---@field row integer
---@field line string
---@field offset integer bytes before the name
---@field name string without what qualifies it
---@field among? integer how many the line has, if the model did not say which

---@param character string
---@return boolean
local function in_word(character)
  -- charclass() has a class of its own for each script without spaces; of an ASCII character it asks 'iskeyword'.
  local class = #character > 1 and vim.fn.charclass(character) or 0
  return class == 2 or class > 0x3000 or character:find("^[%w_]") ~= nil
end

---@param line string
---@param symbol string
---@return integer[] # the bytes before each place where it is not a part of a longer word
local function offsets_in(line, symbol)
  local offsets = {}
  local first, last = line:find(symbol, 1, true)
  while first and last do
    local before = line:sub(math.max(first - 4, 1), first - 1):match("[^\128-\191][\128-\191]*$") or ""
    local after = line:match("^.[\128-\191]*", last + 1) or ""
    if not (symbol:find("^" .. WORD) and in_word(before) or symbol:find(WORD .. "$") and in_word(after)) then
      offsets[#offsets + 1] = first - 1
    end
    first, last = line:find(symbol, last + 1, true)
  end
  return offsets
end

---@param lines string[]
---@param args pivi.SymbolArgs
---@return string
local function nearest(lines, args)
  local from = math.min(args.line, #lines)
  for distance = 0, #lines do
    for _, number in ipairs({ from - distance, from + distance }) do
      if lines[number] and #offsets_in(lines[number], args.symbol) > 0 then
        return ("The nearest is on line %d: %s"):format(number, text.one_line(vim.trim(lines[number])))
      end
    end
  end
  return "It is nowhere in that file."
end

---@param buf integer
---@param args pivi.SymbolArgs
---@param cwd string
---@return pivi.Symbol?
---@return string? refusal
function M.find(buf, args, cwd)
  local lines = vim.api.nvim_buf_get_lines(buf, 0, -1, true)
  local offsets = offsets_in(lines[args.line] or "", args.symbol)
  local offset = offsets[args.occurrence or 1]
  if not offset then
    local name = text.one_line(args.symbol)
    local place = ("line %.0f of %s"):format(args.line, buffers.name(buf, cwd))
    return nil,
      #offsets == 0 and ("%s is not on %s. %s"):format(name, place, nearest(lines, args))
        or ("%s is on %s only %s."):format(name, place, text.count(#offsets, "time"))
  end
  -- Of `cart.total`, it is `total` that is meant.
  local start = args.symbol:match("^.*[.:>#/\\]()" .. WORD) or 1
  return {
    buf = buf,
    row = args.line - 1,
    line = lines[args.line],
    offset = offset + start - 1,
    name = args.symbol:sub(start),
    among = not args.occurrence and #offsets > 1 and #offsets or nil,
  }
end

---@param symbol pivi.Symbol
---@param client vim.lsp.Client
---@return lsp.TextDocumentPositionParams
function M.params(symbol, client)
  local character = vim.str_utfindex(symbol.line, client.offset_encoding, symbol.offset, false)
  return {
    textDocument = { uri = vim.uri_from_bufnr(symbol.buf) },
    position = { line = symbol.row, character = character },
  }
end

return M
