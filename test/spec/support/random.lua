-- Makes the inputs of spec.for_all, which sets the seed.
local M = {}

function M.integer(least, most)
  return math.random(least, most)
end

function M.boolean()
  return M.integer(0, 1) == 1
end

function M.one_of(choices)
  return choices[M.integer(1, #choices)]
end

---`source` is a list to choose from, or a function that makes the item at a position.
function M.list(source, least, most)
  local items = {}
  for position = 1, M.integer(least, most) do
    if type(source) == "function" then
      items[position] = source(position)
    else
      items[position] = M.one_of(source)
    end
  end
  return items
end

function M.text(source, least, most, separator)
  return table.concat(M.list(source, least, most), separator)
end

function M.shuffled(items)
  local result = {}
  for count, item in ipairs(items) do
    table.insert(result, M.integer(1, count), item)
  end
  return result
end

---Cuts a text between any bytes. The last piece is empty.
function M.pieces(text)
  local longest = M.integer(1, math.max(math.floor(#text / 4), 1))
  local pieces = {}
  local start = 1
  while start <= #text do
    local stop = start + M.integer(1, longest)
    table.insert(pieces, text:sub(start, stop - 1))
    start = stop
  end
  table.insert(pieces, "")
  return pieces
end

return M
