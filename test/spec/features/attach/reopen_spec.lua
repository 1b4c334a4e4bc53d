local attach = require("pivi.features.attach")
local files = require("support.files")
local reopen = require("pivi.features.attach.reopen")
local spec = require("support.spec")

spec.it("makes a stored message a draft with the same images", function()
  local cwd = vim.fn.getcwd()
  files.write("one.gif", "GIF89a one\n")
  files.write("two.gif", "GIF89a two\n")
  local words = "Is @one.gif like @two.gif?"
  local sent = attach.gather(words, cwd)
  local function draft_of(text)
    return reopen.draft_of({ workspace = { root = cwd } }, { { type = "text", text = text }, unpack(sent.images) })
  end
  spec.equal(draft_of(words .. sent.block), words)

  os.remove("one.gif")
  for _, stored in ipairs({ words .. sent.block, "From Pi's terminal" }) do
    local draft = draft_of(stored)
    local again, missing = attach.gather(draft, cwd)
    spec.truthy(not missing, "no file is missing from " .. draft)
    spec.equal(again.images, sent.images, draft)
  end
end)
