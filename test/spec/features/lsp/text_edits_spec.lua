local random = require("support.random")
local spec = require("support.spec")
local text_edits = require("pivi.features.lsp.text_edits")

local function end_position(text, encoding)
  local lines = vim.split(text, "\n")
  local last = lines[#lines]
  local _, characters = last:gsub("[^\128-\191]", "")
  local _, surrogate_pairs = last:gsub("[\240-\244]", "")
  local units = { ["utf-8"] = #last, ["utf-16"] = characters + surrogate_pairs, ["utf-32"] = characters }
  return { line = #lines - 1, character = units[encoding] }
end

local function any_text()
  return random.text({ "a", "é", "e\204\129", "日", "🙂", "\n" }, 0, 5)
end

spec.it("applies edits in any order and encoding", function()
  spec.for_all(function()
    local input = { encoding = random.one_of({ "utf-8", "utf-16", "utf-32" }), old = "", new = "" }
    input.edits = random.shuffled(random.list(function()
      local kept = any_text()
      local gone = any_text()
      local added = any_text()
      local range = {
        start = end_position(input.old .. kept, input.encoding),
        ["end"] = end_position(input.old .. kept .. gone, input.encoding),
      }
      input.old = input.old .. kept .. gone .. "."
      input.new = input.new .. kept .. added .. "."
      return { range = range, newText = added }
    end, 1, 5))
    return input
  end, function(input)
    spec.equal((text_edits.apply(input.old, input.edits, input.encoding)), input.new)
  end)
end)

local function edit(line, character, end_line, end_character, text)
  local start = { line = line, character = character }
  return { range = { start = start, ["end"] = { line = end_line, character = end_character } }, newText = text }
end

local function apply(...)
  return text_edits.apply("one\ntwo\n", { ... }, "utf-16") or "refused"
end

spec.it("keeps the order of two insertions in one place", function()
  spec.equal(apply(edit(0, 0, 0, 0, "x"), edit(0, 0, 0, 0, "y")), "xyone\ntwo\n")
end)

spec.it("makes a repeated edit once", function()
  spec.equal(apply(edit(0, 0, 0, 3, "1"), edit(0, 0, 0, 3, "1")), "1\ntwo\n")
end)

spec.it("takes a range that ends past the text or the line", function()
  spec.equal(apply(edit(0, 0, 9, 0, "a\r\nb\r\n")), "a\nb\n")
  spec.equal(apply(edit(0, 1, 0, 99, "")), "o\ntwo\n")
end)

spec.it("refuses edits that overlap or start past the text", function()
  spec.equal(apply(edit(0, 0, 0, 2, "x"), edit(0, 1, 0, 3, "y")), "refused")
  spec.equal(apply(edit(9, 0, 9, 1, "x")), "refused")
end)
