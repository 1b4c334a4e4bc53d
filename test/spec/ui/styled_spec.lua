local spec = require("support.spec")
local styled = require("pivi.ui.styled")

local function look_of(style)
  return vim.api.nvim_get_hl(0, { name = styled.group(style) })
end

spec.it("gives a colour for both kinds of terminal", function()
  spec.equal(look_of({ fg = "#ff8700", bg = 244 }), { fg = 0xff8700, ctermfg = 208, bg = 0x808080, ctermbg = 244 })
  spec.equal(look_of({ fg = 33 }), { fg = 0x0087ff, ctermfg = 33 })
end)

spec.it("takes the first 16 from the colour scheme, also from a later one", function()
  look_of({ fg = 1 })
  vim.g.terminal_color_1 = "#aa0011"
  vim.cmd("highlight clear")
  styled.define_anew()
  spec.equal(look_of({ fg = 1 }).fg, 0xaa0011)
end)

spec.it("leaves room for other plugins' groups, whatever is drawn", function()
  for value = 1, 30000 do
    styled.group({ fg = ("#%06x"):format(value * 559), bg = ("#%06x"):format(value * 7919 % 0xffffff) })
  end
  spec.truthy(vim.tbl_count(vim.api.nvim_get_hl(0, {})) < 5000)
end)
