-- Emphasis, code and links within one line, from Neovim's own Markdown parser.
local M = {}

local MAX_LINE_BYTES = 4000

local GROUPS = {
  emphasis = "PiviEmphasis",
  strong_emphasis = "PiviStrong",
  strikethrough = "PiviStrikethrough",
  code_span = "PiviInlineCode",
  uri_autolink = "PiviLink",
}

---@class pivi.Span
---@field start integer
---@field stop integer
---@field group? string none for a span that is hidden
---@field stand_in? string shown in its place

---@param node TSNode
---@param line string
---@param offset integer where the parsed text starts in the line
---@param spans pivi.Span[]
local function collect(node, line, offset, spans)
  local kind = node:type()
  local _, start, _, stop = node:range()
  start = start + offset
  stop = stop + offset
  if kind == "strikethrough" and not line:find("^~~", start + 1) and not line:find("^~~", start) then
    -- One tilde means "about", or a home folder.
    return
  elseif kind == "emphasis_delimiter" or kind == "code_span_delimiter" then
    spans[#spans + 1] = { start = start, stop = stop }
  elseif kind == "backslash_escape" then
    spans[#spans + 1] = { start = start, stop = start + 1 }
  elseif kind == "inline_link" then
    -- The address stays in sight: a link's text need not say where it leads.
    local text_end = (line:find("](", start + 1, true) or start + 1) - 1
    spans[#spans + 1] = { start = start, stop = start + 1 }
    spans[#spans + 1] = { start = start + 1, stop = text_end, group = "PiviLink" }
    spans[#spans + 1] = { start = text_end, stop = text_end + 1, group = "PiviDim", stand_in = " " }
    spans[#spans + 1] = { start = text_end + 1, stop = stop, group = "PiviDim" }
  elseif GROUPS[kind] then
    spans[#spans + 1] = { start = start, stop = stop, group = GROUPS[kind] }
  end
  for child in node:iter_children() do
    collect(child, line, offset, spans)
  end
end

---@param line string
---@param start integer bytes to leave out
---@return pivi.Span[]
function M.spans(line, start)
  local spans = {}
  if #line <= MAX_LINE_BYTES and line:find("[*_`~<%[\\]", start + 1) then
    local options = { injections = { markdown_inline = "" } }
    local tree = vim.treesitter.get_string_parser(line:sub(start + 1), "markdown_inline", options):parse()[1]
    collect(tree:root(), line, start, spans)
  end
  return spans
end

---@param canvas pivi.Canvas
---@param number integer
---@param line string
---@param start integer bytes to leave out
function M.paint(canvas, number, line, start)
  for _, span in ipairs(M.spans(line, start)) do
    if span.group and not span.stand_in then
      canvas:highlight(number, span.start, span.stop, span.group)
    else
      canvas:conceal(number, span.start, span.stop, span.stand_in, span.group)
    end
  end
end

return M
