-- Where the cells of a table's row are.
local M = {}

local MAX_RULE_BYTES = 8000

---@class pivi.CellPlace in bytes from 0
---@field start integer after the bar on its left
---@field stop integer at the bar on its right, or the row's end

---@param line string
---@param start integer
---@return pivi.CellPlace[]
local function between_bars(line, start)
  local places = {}
  start = line:byte(start + 1) == 124 and start + 1 or start
  local bar = line:find("|", start + 1, true)
  while bar do
    if line:byte(bar - 1) ~= 92 then
      places[#places + 1] = { start = start, stop = bar - 1 }
      start = bar
    end
    bar = line:find("|", bar + 1, true)
  end
  if line:find("%S", start + 1) then
    places[#places + 1] = { start = start, stop = #line }
  end
  return places
end

---@param line string
---@param start integer bytes before the row
---@param most? integer the table's columns
---@return pivi.CellPlace[]
function M.split(line, start, most)
  local places = between_bars(line, start)
  if most and #places > most then
    -- GFM would drop the cells that are too many. Most often a bar in code was not escaped.
    local masked = line:gsub("`[^`]*`", function(span)
      return ("x"):rep(#span)
    end)
    places = between_bars(masked, start)
    if #places > most then
      places[most].stop = places[#places].stop
    end
  end
  return vim.list_slice(places, 1, most)
end

---@param line string
---@param start integer bytes before the row
---@return number[]? # if this is the row below a header: for each column, the share of its padding that goes left
function M.alignments(line, start)
  if #line > MAX_RULE_BYTES or line:find("[^|: \t-]", start + 1) then
    return nil
  end
  local shares = {}
  for column, place in ipairs(between_bars(line, start)) do
    local left, right = line:sub(place.start + 1, place.stop):match("^%s*(:?)%-+(:?)%s*$")
    if not left then
      return nil
    end
    shares[column] = right == "" and 0 or left == "" and 1 or 0.5
  end
  return shares[1] and shares
end

return M
