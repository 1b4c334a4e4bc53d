-- Pairs the runs of `*`, `_` and `~~` by CommonMark's rules. Neovim's parser also pairs the stars of `f(*a, *b)`.
local M = {}

local PRODUCT = "^[%w)]%*[%w(]"

---@class pivi.Run
---@field mark string
---@field length integer as written
---@field start integer of what is not yet paired, in bytes from 0
---@field stop integer
---@field opens boolean
---@field closes boolean

---@param character? string none at the text's edge
---@return "space"|"punctuation"|"word"
local function class_of(character)
  if not character or character:find("^[ \t\n\f\r]") then
    return "space"
  elseif character:byte() < 128 then
    return character:find("^%p") and "punctuation" or "word"
  end
  local class = vim.fn.charclass(character)
  return class == 0 and "space" or (class == 1 or class == 3) and "punctuation" or "word"
end

---@param text string
---@param at integer where the run starts, from 1
---@return pivi.Run
local function run_at(text, at)
  local mark = text:sub(at, at)
  local stop = text:match("^%" .. mark .. "+()", at) - 1
  local before = class_of(text:sub(math.max(at - 4, 1), at - 1):match("[^\128-\191][\128-\191]*$"))
  local after = class_of(text:match("^.[\128-\191]*", stop + 1))
  local opens = after == "word" or (after == "punctuation" and before ~= "word")
  local closes = before == "word" or (before == "punctuation" and after ~= "word")
  if mark == "_" then
    opens, closes = opens and before ~= "word", closes and after ~= "word"
  elseif mark == "~" and stop - at ~= 1 then
    -- One tilde means "about", or a home folder.
    opens, closes = false, false
  end
  return { mark = mark, length = stop - at + 1, start = at - 1, stop = stop, opens = opens, closes = closes }
end

---@param opener pivi.Run
---@param closer pivi.Run
---@return boolean
local function fit(opener, closer)
  local by_three = (opener.length + closer.length) % 3 == 0 and closer.length % 3 ~= 0
  return opener.mark == closer.mark and not (by_three and (opener.closes or closer.opens))
end

---CommonMark would make `234` of `2*3*4`, and `init.py` of `__init__.py`.
---@param text string
---@param start integer
---@param stop integer
---@return boolean
local function is_code(text, start, stop)
  if text:match("^__[%l_]-__()", start + 1) == stop + 1 then
    return text:sub(start, start):find("[./]") ~= nil
      or (text:find("^%(", stop + 1) or text:find("^%.%a", stop + 1)) ~= nil
  end
  return (start > 0 and text:find(PRODUCT, start) or text:find(PRODUCT, stop - 1)) ~= nil
end

---@param text string
---@param opener pivi.Run
---@param closer pivi.Run
---@param spans pivi.Span[]
local function join(text, opener, closer, spans)
  local size = math.min(opener.stop - opener.start, closer.stop - closer.start, 2)
  opener.stop = opener.stop - size
  closer.start = closer.start + size
  if not is_code(text, opener.stop, closer.start) then
    local group = opener.mark == "~" and "PiviStrikethrough" or size == 2 and "PiviStrong" or "PiviEmphasis"
    spans[#spans + 1] = { start = opener.stop, stop = closer.start, group = group }
    spans[#spans + 1] = { start = opener.stop, stop = opener.stop + size, shown = "" }
    spans[#spans + 1] = { start = closer.start - size, stop = closer.start, shown = "" }
  end
end

---@param text string
---@param start integer of the part to read, in bytes from 0
---@param stop integer
---@param spans pivi.Span[] to add to
function M.pair(text, start, stop, spans)
  local open = {}
  -- For each kind of closer, the place before which no opener fits. It keeps the time linear.
  local floors = {}
  local at = text:find("[*_~]", start + 1)
  while at and at <= stop do
    local run = run_at(text, at)
    at = text:find("[*_~]", run.stop + 1)
    local kind = run.mark .. run.length % 3 .. tostring(run.opens)
    local depth = #open
    while run.closes and run.start < run.stop do
      local opener = open[depth]
      if not opener or opener.start < (floors[kind] or 0) then
        floors[kind] = run.start
        break
      elseif fit(opener, run) then
        join(text, opener, run, spans)
        depth = opener.start < opener.stop and depth or depth - 1
        for above = #open, depth + 1, -1 do
          open[above] = nil
        end
      else
        depth = depth - 1
      end
    end
    open[#open + 1] = run.opens and run.start < run.stop and run or nil
  end
end

return M
