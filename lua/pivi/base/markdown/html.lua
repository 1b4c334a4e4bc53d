-- Where CommonMark's HTML starts and ends. Nothing in it is Markdown, and all of it shows.
local M = {}

local VERBATIM = { "pre", "script", "style", "textarea" }
local VERBATIM_ENDS = { "</pre>", "</script>", "</style>", "</textarea>" }
local OTHERS = { { "^<!%-%-", "-->" }, { "^<%?", "?>" }, { "^<!%[CDATA%[", "]]>" }, { "^<!%a", ">" } }
local BLOCK_TAGS = " address article aside base basefont blockquote body caption center col colgroup dd details dialog"
  .. " dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html"
  .. " iframe legend li link main menu menuitem nav noframes ol optgroup option p param search section summary table"
  .. " tbody td tfoot th thead title tr track ul "

---@param line string
---@param at integer of a `<`
---@return integer? # the position after the tag that starts there
local function after_tag(line, at)
  local after = line:match("^<%a[%w-]*()", at)
  while after do
    local name = line:match("^%s+[%a_:][%w_.:-]*()", after)
    if not name then
      return line:match("^%s*/?>()", after)
    end
    local value = line:match("^%s*=%s*()", name)
    after = not value and name
      or line:match('^"[^"]*"()', value)
      or line:match("^'[^']*'()", value)
      or line:match("^[^%s\"'=<>`]+()", value)
  end
  return line:match("^</%a[%w-]*%s*>()", at)
end

---@param text string
---@param at integer of a `<`
---@return integer? # the position after the tag, comment or the like that starts there
function M.after_inline(text, at)
  for _, other in ipairs(OTHERS) do
    if text:find(other[1], at) then
      local _, last = text:find(other[2], at + 2, true)
      return last and last + 1
    end
  end
  return after_tag(text, at)
end

---@param line string
---@param at integer of a `<`
---@param in_paragraph boolean
---@return string[]? # if a block starts there, the texts that end it; with none, an empty line does
function M.endings(line, at, in_paragraph)
  for _, other in ipairs(OTHERS) do
    if line:find(other[1], at) then
      return { other[2] }
    end
  end
  local slash, name, after = line:match("^<(/?)(%w+)()", at)
  if name and (after > #line or line:find("^[ \t>]", after) or line:find("^/>", after)) then
    if slash == "" and vim.list_contains(VERBATIM, name:lower()) then
      return VERBATIM_ENDS
    elseif BLOCK_TAGS:find(" " .. name:lower() .. " ", 1, true) then
      return {}
    end
  end
  after = not in_paragraph and after_tag(line, at)
  return after and not line:find("%S", after) and {} or nil
end

---@param line string
---@param at integer
---@param endings string[]
---@return boolean
function M.ends(line, at, endings)
  return vim.iter(endings):any(function(ending)
    return line:lower():find(ending, at, true) ~= nil
  end)
end

return M
