local framing = require("pivi.pi.framing")
local random = require("support.random")
local spec = require("support.spec")

spec.it("refuses each line past its limit once, and keeps the others", function()
  spec.for_all(function()
    local lines = random.list(function()
      return random.text({ "a", "\r", "\0", "é", "\226\128\168" }, 0, 6)
    end, 1, 8)
    return { limit = random.integer(0, 8), lines = lines, pieces = random.pieces(table.concat(lines, "\n") .. "\n") }
  end, function(input)
    local framer = framing.new(input.limit)
    local lines = {}
    for _, piece in ipairs(input.pieces) do
      framer:push(piece)
      for line in framer.next_line, framer do
        table.insert(lines, line)
      end
    end
    local expected = vim.tbl_map(function(line)
      return #line <= input.limit and line
    end, input.lines)
    spec.equal(lines, expected)
  end)
end)

spec.it("waits for more only after a few deltas", function()
  local delta = '{"type":"message_update","usage":{},"assistantMessageEvent":{"type":"text_delta","delta":"a"}}\n'
  spec.equal(framing.is_among_deltas(delta:rep(3)), true)
  spec.equal(framing.is_among_deltas(delta:rep(1000)), false)
  spec.equal(framing.is_among_deltas('{"type":"tool_execution_start"}\n' .. delta), false)
end)
