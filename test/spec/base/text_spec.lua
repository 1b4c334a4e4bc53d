local random = require("support.random")
local spec = require("support.spec")
local text = require("pivi.base.text")

local PIECES = { "a", " ", "é", "e\204\129", "日", "🙂", "한", "\n", "\r", "\t", "\0", "\194\155", "\27[1m" }

local function any_text_and_size()
  return { source = random.text(PIECES, 0, 20), size = random.integer(1, 30) }
end

local CHARACTERS = {
  "[\194-\223][\128-\191]",
  "\237[\128-\159][\128-\191]",
  "[\224-\236\238\239][\128-\191][\128-\191]",
  "[\240-\244][\128-\191][\128-\191][\128-\191]",
}

local function expect_whole_characters(result)
  local rest = result
  for _, character in ipairs(CHARACTERS) do
    rest = rest:gsub(character, ".")
  end
  spec.equal(rest:match("[\128-\255]+"), nil, "a part of a character in " .. vim.inspect(result))
end

local function expect_one_clean_line(result)
  expect_whole_characters(result)
  spec.equal(result:match("[%z\1-\31\127]") or result:match("\194[\128-\159]"), nil, "a control character")
end

local function expect_nearly_full(result, input)
  spec.truthy(#result <= input.size, "it fits")
  spec.truthy(#result >= math.min(input.size - 3, #input.source), "less than a character is left unused")
end

spec.it("head cuts no character", function()
  spec.for_all(any_text_and_size, function(input)
    local head = text.head(input.source, input.size)
    spec.equal(head, input.source:sub(1, #head))
    expect_whole_characters(head)
    expect_nearly_full(head, input)
  end)
end)

spec.it("tail cuts no character", function()
  spec.for_all(any_text_and_size, function(input)
    local tail = text.tail(input.source, input.size)
    spec.equal(tail, input.source:sub(#input.source - #tail + 1))
    expect_whole_characters(tail)
    expect_nearly_full(tail, input)
  end)
end)

spec.it("one_line leaves no control and cuts no character", function()
  spec.for_all(any_text_and_size, function(input)
    expect_one_clean_line(text.one_line(input.source, input.size))
  end)
end)

spec.it("fit keeps a line within its cells", function()
  spec.for_all(any_text_and_size, function(input)
    local line = text.fit(text.one_line(input.source), input.size)
    expect_one_clean_line(line)
    spec.truthy(vim.api.nvim_strwidth(line) <= input.size, line .. " fits")
  end)
end)

spec.it("rounded changes its unit before a number gets four digits", function()
  spec.equal(text.rounded(999), "999")
  spec.equal(text.rounded(12345), "12.3k")
  spec.equal(text.rounded(999999), "1.0M")
end)

spec.it("plain drops a title or a link, and nothing after it", function()
  spec.equal(text.plain("\27]0;title\7\\n"), "\\n")
  spec.equal(text.plain("\27]8;;url\27\\link\r\n"), "link")
end)

spec.it("whole replaces half a character", function()
  spec.equal(text.whole("a\237\160\189한"), "a\239\191\189한")
end)

spec.it("mend joins the halves of a character", function()
  spec.equal((text.mend("\237\160\189", "\237\185\130!")), "🙂!")
end)
