-- What is markup within a paragraph. Neovim's own Markdown parser finds the links and the entities. It is not shown
-- code, in which it takes a backtick for the end, nor `$`, which it takes for mathematics, nor emphasis.
local emphasis = require("pivi.ui.transcript.markdown.emphasis")
local html = require("pivi.base.markdown.html")

local M = {}

M.MAX_BYTES = 8000

-- Punctuation that means nothing, in place of what a later pass must not see.
local MASK = "%"

-- Any other name shows as it is written.
local ENTITIES = { amp = "&", lt = "<", gt = ">", quot = '"', apos = "'", nbsp = " ", ndash = "–", mdash = "—" }

---@class pivi.Span in bytes from 0
---@field start integer
---@field stop integer
---@field group? string
---@field shown? string in its place: one character, or none

---@param spans pivi.Span[]
---@param start integer
---@param stop integer
---@param group string
---@param edge integer the bytes to hide at each end
local function enclose(spans, start, stop, group, edge)
  spans[#spans + 1] = { start = start, stop = stop, group = group }
  spans[#spans + 1] = { start = start, stop = start + edge, shown = "" }
  spans[#spans + 1] = { start = stop - edge, stop = stop, shown = "" }
end

---@param text string
---@param at integer of a run of backticks
---@param spans pivi.Span[]
---@return integer # the position after the code, or after the run if nothing closes it
local function read_code(text, at, spans)
  local inside = text:match("^`+()", at)
  local from, to = text:find("`+", inside)
  while from and to - from + 1 ~= inside - at do
    from, to = text:find("`+", to + 1)
  end
  if not (from and to) then
    return inside
  end
  local padded = text:sub(inside, from - 1):find("^[ \n]+[^ \n].*[ \n]$")
  enclose(spans, at - 1, to, "PiviInlineCode", inside - at + (padded and 1 or 0))
  return to + 1
end

---@param text string
---@param at integer of a `<`
---@param spans pivi.Span[]
---@return integer? # the position after the address or the HTML that starts there
local function read_angled(text, at, spans)
  local after = text:match("^<%a[%w+.-][%w+.-]*:[^%c <>]*>()", at) or text:match("^<[%w.+_-]+@%w[%w.-]*>()", at)
  if after then
    enclose(spans, at - 1, after - 1, "PiviLink", 1)
  end
  return after or html.after_inline(text, at)
end

---Reads what binds more tightly than links and emphasis.
---@param text string
---@param spans pivi.Span[]
---@return string # the text with all of that masked
local function read_literals(text, spans)
  local pieces = {}
  local done = 1
  local at = text:find("[\\`<]")
  while at do
    local after
    if text:find("^\\[%p\n]", at) then
      spans[#spans + 1] = { start = at - 1, stop = at, shown = "" }
      after = at + (text:byte(at + 1) == 10 and 1 or 2)
    elseif text:find("^`", at) then
      after = read_code(text, at, spans)
    elseif text:find("^<", at) then
      after = read_angled(text, at, spans)
    end
    if after then
      pieces[#pieces + 1] = text:sub(done, at - 1) .. MASK:rep(after - at)
      done = after
    end
    at = text:find("[\\`<]", after or at + 1)
  end
  return table.concat(pieces) .. text:sub(done)
end

---@param entity string
---@return string? # its character, if that takes one cell
local function decode(entity)
  local number = tonumber((entity:gsub("^&#([xX]?%x+);$", "0%1"))) --[[@as integer?]]
  if number and number >= 32 and number < 0xD800 then
    local character = vim.fn.nr2char(number)
    return vim.fn.strdisplaywidth("x" .. character) == 2 and character or nil
  end
  return ENTITIES[entity:sub(2, -2)]
end

---@class pivi.MarkdownLink in bytes from 0
---@field start integer
---@field from integer where its text starts
---@field to integer where that ends
---@field stop integer

---@param parent TSNode
---@param masked string
---@param spans pivi.Span[] gets the entities
---@param links pivi.MarkdownLink[] gets each link after those in it
local function collect(parent, masked, spans, links)
  for _, node in ipairs(parent:named_children()) do
    local kind = node:type()
    local start, stop = select(3, node:start()), select(3, node:end_())
    if kind == "entity_reference" or kind == "numeric_character_reference" then
      local shown = decode(masked:sub(start + 1, stop))
      spans[#spans + 1] = shown and { start = start, stop = stop, shown = shown }
    else
      collect(node, masked, spans, links)
    end
    if (kind == "inline_link" or kind == "image") and masked:byte(stop) == 41 then
      local from = start + (kind == "image" and 2 or 1)
      local label = node:named_child(0)
      local to = label and select(3, label:start()) == from and select(3, label:end_()) or from
      links[#links + 1] = { start = start, from = from, to = to, stop = stop }
    end
  end
end

---@param masked string
---@param spans pivi.Span[]
---@return pivi.MarkdownLink[]
local function read_links(masked, spans)
  local links = {}
  if masked:find("](", 1, true) or masked:find("&#?%w+;") then
    -- It finds no link whose text has brackets, as in `[a[0]](b)`.
    local source = masked:gsub("[*_~$]", "%%"):gsub("%[([^][]*)%]([^([])", "%%%1%%%2")
    local options = { injections = { markdown_inline = "" } }
    local tree = vim.treesitter.get_string_parser(source, "markdown_inline", options):parse()[1]
    collect(tree:root(), masked, spans, links)
  end
  return links
end

---The parser also takes what has a link or a lone bracket in its text, or HTML at the start of its address.
---@param text string
---@param link pivi.MarkdownLink
---@param before? pivi.MarkdownLink the last that was accepted
---@return boolean
local function is_sound(text, link, before)
  local label = text:sub(link.from + 1, link.to):gsub("\\.", ""):gsub("%b``", ""):gsub("%b[]", "")
  local holds_link = before and before.start > link.start and before.from == before.start + 1
  local angled = text:match("^%s*()<", link.to + 3)
  -- `handlers[name](arg)` is code more often than a link.
  local is_index = link.start > 0 and text:find("^[%w_]%[", link.start) ~= nil
  return not (is_index or label:find("[][]") or holds_link or (angled and not text:find("^<[^<>\n]*>[%s)]", angled)))
end

---@param text string
---@param link pivi.MarkdownLink
---@param spans pivi.Span[]
local function show_link(text, link, spans)
  -- The address stays in sight, unless the text says just where the link leads.
  local is_said = text:sub(link.from + 1, link.to):gsub("^`(.*)`$", "%1") == text:sub(link.to + 3, link.stop - 1)
  spans[#spans + 1] = { start = link.start, stop = link.from, shown = "" }
  spans[#spans + 1] = { start = link.from, stop = link.to, group = "PiviLink" }
  spans[#spans + 1] = { start = link.to, stop = is_said and link.stop or link.to + 1, shown = is_said and "" or " " }
  spans[#spans + 1] = { start = link.to + 1, stop = link.stop, group = "PiviDim" }
end

---@param text string
---@return pivi.Span[]
function M.spans(text)
  local spans = {}
  if #text > M.MAX_BYTES then
    return spans
  end
  local masked = read_literals(text, spans)
  local before
  for _, link in ipairs(read_links(masked, spans)) do
    if is_sound(text, link, before) then
      emphasis.pair(masked, link.from, link.to, spans)
      masked = masked:sub(1, link.start) .. MASK:rep(link.stop - link.start) .. masked:sub(link.stop + 1)
      show_link(text, link, spans)
      before = link
    end
  end
  -- Brackets may be a link that is defined further down, and no emphasis reaches into a link.
  local outside = masked:gsub("()%[[^][]*%]()", function(start, after)
    emphasis.pair(masked, start, after - 1, spans)
    return MASK:rep(after - start)
  end)
  emphasis.pair(outside, 0, #outside, spans)
  return spans
end

---@param canvas pivi.Canvas
---@param number integer
---@param spans pivi.Span[]
---@param from integer the first byte of their text that is in this line
---@param length integer of that part
---@param column integer where it stands in the line
function M.paint(canvas, number, spans, from, length, column)
  for _, span in ipairs(spans) do
    local start, stop = math.max(span.start - from, 0), math.min(span.stop - from, length)
    if start < stop and span.shown then
      canvas:conceal(number, column + start, column + stop, span.shown)
    elseif start < stop then
      canvas:highlight(number, column + start, column + stop, span.group)
    end
  end
end

return M
