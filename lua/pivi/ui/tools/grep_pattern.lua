-- Finds again, in a line, what ripgrep matched: Pi reports lines, not columns.
local text = require("pivi.base.text")

local M = {}

local ESCAPES = { b = "%(<|>)", d = "\\d", D = "\\D", s = "\\s", S = "\\S", w = "\\w", W = "\\W", t = "\\t" }
local CLASS_ESCAPES = { d = "0-9", s = "[:space:]", w = "0-9A-Za-z_", t = "\\t" }
local RENAMED = { ["(?:"] = "%(", ["*?"] = "{-}", ["+?"] = "{-1,}", ["??"] = "{-0,1}" }

---@param class string with its brackets
---@return string
local function translate_class(class)
  return (
    class:gsub("\\(.)", function(mark)
      return CLASS_ESCAPES[mark] or (mark:find("[%]%^\\-]") and "\\" .. mark or mark)
    end)
  )
end

---@param source string in ripgrep's syntax
---@return string? # "very magic"; nil for what Vim cannot say
local function translate(source)
  local parts = {}
  local at = 1
  while at <= #source do
    local token = source:match("^\\.", at)
      or source:match("^%(%?:", at)
      or source:match("^[*+?]%?", at)
      or source:match("^%[[^%]]*%[:%a+:%][^%]]*%]", at)
      or source:match("^%[.-[^\\]%]", at)
      or source:sub(at, at)
    at = at + #token
    if token:find("^\\%w") then
      token = ESCAPES[token:sub(2)]
      if not token then
        return nil
      end
    elseif token:find("^%[.") then
      token = translate_class(token)
    elseif token:find("^[<>=@%%&~]$") then
      token = "\\" .. token
    end
    parts[#parts + 1] = RENAMED[token] or token
  end
  return table.concat(parts)
end

---@param args table the grep call's arguments
---@return fun(line: string): [integer, integer][] # byte ranges, from 0 and with an open end
function M.finder(args)
  local source = text.of(args.pattern)
  local ignore_case = args.ignoreCase == true
  local translated
  if args.literal then
    translated = "\\V" .. source:gsub("\\", "\\\\")
  else
    local rest, flags = source:gsub("^%(%?i%)", "")
    ignore_case = ignore_case or flags > 0
    translated = translate(rest)
    translated = translated and "\\v" .. translated
  end
  -- Engine 2 never backtracks without bound, and a match has no time limit.
  local regex = "\\%#=2" .. (ignore_case and "\\c" or "\\C") .. (translated or "")
  local valid = translated and not regex:find("%z") and pcall(vim.regex, regex)
  return function(line)
    local spans = {}
    local offset = 0
    while valid and offset < #line and not line:find("%z") do
      -- With a count, the text before the offset still counts for ^ and for a word's edge.
      local _, start, stop = unpack(vim.fn.matchstrpos(line, regex, offset, 1))
      if start < 0 then
        break
      end
      spans[#spans + 1] = stop > start and { start, stop } or nil
      offset = math.max(stop, start + 1)
    end
    return spans
  end
end

return M
