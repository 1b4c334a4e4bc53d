local envelope = require("pivi.session.conversation.envelope")
local random = require("support.random")
local spec = require("support.spec")

local PIECES = {
  "a",
  "é",
  "\n",
  "```",
  "````",
  "b (1 line):",
  '\n\n<attachments v="1">\n',
  "\n</attachments>",
  '\n\n<attachments v="1">\nold.png (image)\n</attachments>\n\n[Image omitted.]',
}

spec.it("reads attachments back as they were written", function()
  spec.for_all(function()
    return {
      words = random.text(PIECES, 0, 12),
      attachments = {
        { name = "(a) b (c).lua", about = "1 line", text = random.text(PIECES, 0, 12), filetype = "lua" },
        { name = "shot.png", about = "image" },
        { name = "Git diff", about = "2 files", text = random.text(PIECES, 0, 12), filetype = "" },
      },
      remarks = random.one_of({ "", "\n\n[Image omitted: too large.]" }),
    }
  end, function(input)
    local words, attachments = envelope.read(input.words .. envelope.write(input.attachments) .. input.remarks)
    spec.equal(words, input.words)
    spec.equal(attachments, input.attachments)
  end)
end)
