local answers = require("pivi.features.inline.answer")
local fences = require("pivi.base.fences")
local random = require("support.random")
local spec = require("support.spec")

local SECOND_BLOCK = "\nUse it so:\n```\nx\n```"

spec.it("takes an answer out of its fence unchanged", function()
  spec.for_all(function()
    return {
      before = random.one_of({ "", "Here it is:\n\n" }),
      body = random.text({ "a", "  b", "", "```", "```lua", "````", "`c`" }, 1, 6, "\n"),
      after = random.one_of({ "", "\n", "\nDone.", SECOND_BLOCK }),
      line_end = random.one_of({ "\n", "\r\n" }),
    }
  end, function(input)
    local answer = (input.before .. fences.around(input.body, "lua") .. input.after):gsub("\n", input.line_end)
    local lines, clear = answers.lines(answer, 3)
    spec.equal(table.concat(lines, "\n"), input.body)
    spec.equal(clear, input.after ~= SECOND_BLOCK, "only a second block leaves a doubt")
  end)
end)
