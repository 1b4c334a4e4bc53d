local listeners = require("pivi.features.extension_ui.listeners")
local spec = require("support.spec")

spec.it("gives a key's bytes, and says whether it is plain", function()
  for name, wanted in pairs({
    j = { "j", true },
    ["é"] = { "é", true },
    ["<CR>"] = { "\r", true },
    ["<lt>"] = { "<", true },
    ["<Down>"] = { "\27[B", false },
    ["<C-S-Up>"] = { "\27[1;6A", false },
    ["<F2>"] = { "\27OQ", false },
    ["<M-PageUp>"] = { "\27[5;3~", false },
    ["<C-]>"] = { "\27[93;5u", false },
    ["<M-C-W>"] = { "\27[119;7u", false },
    ["<M-->"] = { "\27[45;3u", false },
  }) do
    spec.equal({ listeners.encode(name) }, wanted)
  end
  spec.equal((listeners.encode("<LeftMouse>")), nil)
  spec.equal((listeners.encode("jk")), nil)
end)
