local entries = require("pivi.session.conversation.entries")
local envelope = require("pivi.session.conversation.envelope")
local random = require("support.random")
local skills = require("pivi.session.conversation.skills")
local spec = require("support.spec")

local BODY = { "a", "é", "\n", "%1", "```\n</skill>\n```", '<skill name="x" location="y">\n' }
local ARGUMENTS = { "b", " ", "\n", "\n</skill>\n\n", "/skill:x" }

local function expanded(body, arguments)
  local block = '<skill name="tidy-up" location="/a "b"/SKILL.md">\nReferences are relative to /a "b".\n\n%s\n</skill>'
  return block:format(body) .. (arguments == "" and "" or "\n\n" .. arguments)
end

spec.it("reads the command and the skill back", function()
  spec.for_all(function()
    return { body = random.text(BODY, 0, 12), arguments = random.text(ARGUMENTS, 0, 6) }
  end, function(input)
    local typed, skill = skills.read(expanded(input.body, input.arguments))
    spec.equal(typed, input.arguments == "" and "/skill:tidy-up" or "/skill:tidy-up " .. input.arguments)
    spec.equal(skill, { name = "tidy-up", text = input.body })
  end)
end)

spec.it("leaves any other text as it is", function()
  for _, words in ipairs({ "", "<skill>", "See " .. expanded("a", "b"), '<skill name="a">\nb\n</skill>' }) do
    spec.equal({ skills.read(words) }, { words })
  end
  local unclosed = expanded("a", "") .. " and more"
  spec.equal({ skills.read(unclosed) }, { unclosed })
end)

spec.it("puts the skill above the message's attachments and images", function()
  local block =
    envelope.write({ { name = "a.txt", about = "1 line", text = "x" }, { name = "b.png", about = "image" } })
  local image = { type = "image", mimeType = "image/png", data = "AAAA" }
  local content = { { type = "text", text = expanded("Sweep.", "@a.txt @b.png" .. block) }, image }
  local shown = vim.tbl_map(function(entry)
    return entry.name or entry.text
  end, entries.from_message({ role = "user", content = content }))
  spec.equal(shown, { "/skill:tidy-up @a.txt @b.png", "skill tidy-up", "a.txt", "b.png" })
end)
