local shortcuts = require("pivi.features.extension_ui.shortcuts")
local spec = require("support.spec")

spec.it("spells Pi's keys as Neovim does, and knows those that type", function()
  for key, wanted in pairs({
    ["ctrl+alt+p"] = { "<C-M-p>", false },
    ["super+enter"] = { "<D-CR>", false },
    ["ctrl++"] = { "<C-+>", false },
    ["alt+|"] = { "<M-Bar>", false },
    f5 = { "<f5>", false },
    pageup = { "<pageup>", false },
    ["?"] = { "?", true },
    ["<"] = { "<lt>", true },
    space = { "<space>", true },
    ["shift+a"] = { "<S-a>", true },
  }) do
    spec.equal({ shortcuts.notation(key) }, wanted)
  end
end)
