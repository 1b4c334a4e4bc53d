local pairing = require("pivi.workspace.moves.pairing")
local random = require("support.random")
local spec = require("support.spec")

---Takes each file's bytes before and after, by its path.
local function moves_between(before, after)
  local steps = {}
  for path in vim.spairs(vim.tbl_extend("force", before, after)) do
    local from = before[path] and { kind = "file", bytes = before[path] }
    steps[#steps + 1] = { path = path, from = from, to = after[path] and { kind = "file", bytes = after[path] } }
  end
  return pairing.of(steps, function(path)
    return not path:find("closed")
  end, function() end)
end

local function numbered(word)
  return vim
    .iter(vim.fn.range(200))
    :map(function(number)
      return ("%s %d\n"):format(word, number)
    end)
    :join("")
end

spec.it("pairs each file of a moved folder with its own, however many are alike", function()
  spec.for_all(function()
    local texts = {}
    for _, name in ipairs({ "a", "ba", "x/a", "y/a", "y/x/a", "z" }) do
      texts[name] = random.one_of({ "", "same\n", "text of " .. name, false }) or nil
    end
    return texts
  end, function(texts)
    local before, after, expected = {}, {}, {}
    for name, bytes in pairs(texts) do
      before["/src/" .. name] = bytes
      after["/lib/" .. name] = bytes
      expected["/src/" .. name] = "/lib/" .. name
    end
    spec.equal(moves_between(before, after), expected)
  end)
end)

spec.it("knows a file with a small edit, short or long", function()
  spec.equal(moves_between({ a = "return 1\n" }, { b = "return 2\n", c = "print(x)\n" }), { a = "b" })
  local long = numbered("line")
  spec.equal(moves_between({ a = long }, { b = numbered("else"), c = "more\n" .. long }), { a = "c" })
end)

spec.it("knows a move over another file", function()
  spec.equal(moves_between({ a = "one\n", b = "two\n" }, { b = "one\n" }), { a = "b" })
end)

spec.it("takes no other file for a removed one", function()
  spec.equal(moves_between({ a = "apples\n" }, { b = "quince\n" }), {})
  spec.equal(moves_between({ ["/a"] = "" }, { ["/b"] = "" }), {})
  spec.equal(moves_between({ a = "return 1\n", b = "return 2\n" }, { b = "return 3\n" }), {})
  spec.equal(moves_between({ a = "return 1\n", closed = "return 2\n" }, { b = "return 2\n" }), {})
  spec.equal(moves_between({ ["/a"] = "same\n", ["/closed"] = "same\n" }, { ["/x/closed"] = "same\n" }), {})
end)

spec.it("takes a backup for no move", function()
  spec.equal(moves_between({ a = "one\n" }, { a = "two\n", ["a.bak"] = "one\n" }), {})
end)
