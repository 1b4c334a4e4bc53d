local json = require("pivi.base.json")
local partial_json = require("pivi.session.conversation.partial_json")
local random = require("support.random")
local spec = require("support.spec")

local function read(pieces)
  local parser = partial_json.new()
  for _, piece in ipairs(pieces) do
    parser:feed(piece)
    parser:value()
  end
  return parser:value()
end

local IN_STRINGS = vim.split([[a é 🙂 { , : ] \n \" \\ \/ \u00e9 \u0000 \ud83d\ude42 \ud83d \ude42]], " ")

local any_value

local function any_object(depth)
  return "{"
    .. random.text(function(position)
      return ('"%s%s": %s'):format(string.char(96 + position), random.text(IN_STRINGS, 0, 6), any_value(depth - 1))
    end, 0, 3, ",\n")
    .. "}"
end

function any_value(depth)
  local kind = random.one_of({ "string", "string", "word", depth > 0 and "list" or nil, depth > 1 and "object" or nil })
  if kind == "string" then
    return '"' .. random.text(IN_STRINGS, 0, 10) .. '"'
  elseif kind == "word" then
    return random.one_of({ "true", "false", "null", "0", "-12.5", "1E+3" })
  elseif kind == "object" then
    return any_object(depth)
  end
  return "[" .. random.text(function()
    return any_value(depth - 1)
  end, 0, 3, ",\n") .. "]"
end

spec.it("agrees with the whole value, however it is cut", function()
  spec.for_all(function()
    return random.pieces(any_object(4))
  end, function(pieces)
    local whole = json.decode(table.concat(pieces))
    spec.truthy(whole, "the input is JSON")
    spec.equal(read(pieces), whole)
  end)
end)

spec.it("reads any bytes without an error", function()
  local tokens = { "{", "}", "[", "]", '"', "\\", "\\u", "\\ud83d", ":", ",", "null", "nan", "1", ("["):rep(70) }
  spec.for_all(function()
    return random.pieces(random.text(function()
      return random.boolean() and random.one_of(tokens) or string.char(random.integer(0, 255))
    end, 0, 40))
  end, function(pieces)
    local ok, problem = pcall(read, pieces)
    spec.truthy(ok, problem)
  end)
end)

spec.it("shows a string as far as it goes", function()
  for source, expected in pairs({
    [ [[{"a": "x\ny]] ] = "x\ny",
    [ [[{"a": "x\]] ] = "x",
    [ [[{"a": "x\ud83d\ude]] ] = "x",
    [ [[{"a": "x", "b]] ] = "x",
    [ [[{"a": "\ud83d\ud83d\ude42]] ] = "\237\160\189🙂",
  }) do
    spec.equal(read(vim.split(source, "")).a, expected, source)
  end
end)
