local random = require("support.random")
local sgr = require("pivi.base.sgr")
local spec = require("support.spec")

local function style_of(parameters)
  return (sgr.parse("\27[" .. parameters .. "mx").spans[1] or {}).style
end

spec.it("reads colours and attributes", function()
  spec.equal(style_of("1;31;104"), { bold = true, fg = 1, bg = 12 })
  spec.equal(style_of("92;40"), { fg = 10, bg = 0 })
  spec.equal(style_of("38;5;200;48;2;1;2;255;3"), { fg = 200, bg = "#0102ff", italic = true })
  spec.equal(style_of("38:2::16:32:48;4:3"), { fg = "#102030", underline = true })
  spec.equal(style_of("58;5;1;9"), { strikethrough = true })
  spec.equal(style_of("1;2;31;22"), { fg = 1 })
  for _, nothing in ipairs({ "", "31;0", "31;39", "4;4:0", "38;5;256", "38;2;1;2" }) do
    spec.equal(style_of(nothing), nil)
  end
end)

spec.it("counts spans in bytes of the text", function()
  spec.equal(sgr.parse("é\27[7m\tb\27[27mc"), {
    text = "é   bc",
    spans = { { start = 2, stop = 5, style = { reverse = true } }, { start = 5, stop = 6, style = { reverse = true } } },
  })
end)

spec.it("finds the cursor", function()
  spec.equal(sgr.before_cursor("\27[1m> é\27_pi:c\7rest"), "> é")
  spec.equal(sgr.before_cursor("none"), nil)
end)

local WORDS = { "a", "é", "§", "🙂", " ", "[", "m", ";" }
local CONTROLS = vim.split(
  "\27[31m \27[0m \27[2J \27[?1049h \27]52;c;eA==\7 \27]8;;u\27\\ \27_G;x\27\\ \27(B \27c \7 \r \194\155 \0",
  " "
)

spec.it("keeps the words between whole controls", function()
  spec.for_all(function()
    local words = random.list(WORDS, 0, 12)
    local line = random.text(function(position)
      return random.text(CONTROLS, 0, 2) .. words[position]
    end, #words, #words)
    return { line = line, words = table.concat(words) }
  end, function(case)
    spec.equal(sgr.parse(case.line).text, case.words)
  end)
end)

spec.it("lets nothing but a style through, however a line is cut", function()
  spec.for_all(function()
    return random.text(function()
      local piece = random.one_of(random.boolean() and WORDS or CONTROLS)
      return piece:byte() == 27 and piece:sub(1, random.integer(1, #piece)) or piece
    end, 0, 12)
  end, function(line)
    local plain = sgr.harmless(line):gsub("\27%[[%d;:]*m", "")
    spec.equal(plain:find("[%z\1-\31\127]") or plain:find("\194[\128-\159]"), nil)
    spec.equal(plain, sgr.parse(line).text)
  end)
end)
