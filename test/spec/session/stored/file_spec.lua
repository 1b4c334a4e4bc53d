local files = require("support.files")
local random = require("support.random")
local session_file = require("pivi.session.stored.file")
local spec = require("support.spec")

local HEADER = '{"type":"session","version":3,"id":"tree","cwd":"/"}\n'

spec.it("gives lines backwards at any block boundary", function()
  spec.for_all(function()
    local content = HEADER .. random.text({ "a", "b", "\n", "\n", "\r", "\0", "é", "\226\128\168", "🚀" }, 0, 30)
    return { content = content, block = random.integer(1, random.one_of({ 4, #content + 1 })) }
  end, function(input)
    files.write("lines.jsonl", input.content)
    session_file.BLOCK_BYTES = input.block
    local file = assert(session_file.open("lines.jsonl"))
    local lines = {}
    for line in file.previous_line, file do
      table.insert(lines, 1, line)
    end
    file:close()
    spec.equal(lines, vim.split(input.content, "\n"))
  end)
end)
