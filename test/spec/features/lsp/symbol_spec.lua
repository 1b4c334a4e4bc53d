local spec = require("support.spec")
local symbol = require("pivi.features.lsp.symbol")

spec.it("finds a symbol as a whole word", function()
  for _, case in ipairs({
    { line = "subtotal total_ total", symbol = "total", offsets = { 16 } },
    { line = "étotal totalé “total”", symbol = "total", offsets = { 19 } },
    { line = "größe + größe", symbol = "größe", offsets = { 0, 10 } },
    { line = "x = cart.total", symbol = "cart.total", offsets = { 9 } },
    { line = "a::b->c()", symbol = "a::b->c", offsets = { 6 } },
    { line = "合計額 + 合計", symbol = "合計", offsets = { 12 } },
    { line = "a+b", symbol = "+", offsets = { 1 } },
    { line = "$x.y", symbol = "%a", offsets = {} },
  }) do
    vim.api.nvim_buf_set_lines(0, 0, -1, true, { case.line })
    local offsets = {}
    for occurrence = 1, 3 do
      local found = symbol.find(0, { line = 1, symbol = case.symbol, occurrence = occurrence }, "/")
      offsets[#offsets + 1] = found and found.offset
    end
    spec.equal(offsets, case.offsets, ("%q in %q"):format(case.symbol, case.line))
  end
end)
