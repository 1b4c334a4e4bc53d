-- Gives a fuzz test's input to the reader that it names, and returns the result in a shape that Go can compare.
local framing = require("pivi.pi.framing")
local partial_json = require("pivi.session.conversation.partial_json")
local text = require("pivi.base.text")

-- Each string, number and boolean of a value, by its path. Numbers are made fractions, since Neovim would send
-- a whole one as an integer.
local function leaves(value, path, found)
  found = found or vim.empty_dict()
  if type(value) == "table" then
    for key, member in pairs(value) do
      leaves(member, path .. "/" .. (type(key) == "number" and key or "x" .. vim.text.hexencode(key)), found)
    end
  elseif value ~= nil and value ~= vim.NIL then
    found[path] = type(value) == "number" and math.fmod(value, 1e9) + math.pi or value
  end
  return found
end

local readers = {}

function readers.framing(pieces, noise, line)
  local framer = framing.new()
  local lines = {}
  for _, piece in ipairs(pieces) do
    framer:push(piece)
    for whole in framer.next_line, framer do
      local record, rest = framing.parse(whole)
      assert(record or (rest or whole:match("^%s*$")) == whole, "a line was lost")
      table.insert(lines, whole)
    end
  end
  local behind, skipped = framing.parse(noise .. line)
  return { Lines = lines, Noise = skipped, Alone = leaves(framing.parse(line), ""), Behind = leaves(behind, "") }
end

function readers.partial_json(pieces)
  local parser = partial_json.new()
  for _, piece in ipairs(pieces) do
    parser:feed(piece)
    parser:value()
  end
  return leaves(parser:value(), "")
end

function readers.plain(output)
  return { Plain = text.plain(output), Line = text.one_line(output) }
end

return readers[...](select(2, ...))
