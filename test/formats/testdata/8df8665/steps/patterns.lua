local steps = require("pivi-e2e.steps.v1")

local added = 0

steps.action("I add {int} line(s) of:", function(count, text)
  for _ = 1, count do
    vim.fn.append("$", text)
    added = added + 1
  end
end, "Appends the text, größer each time.")

steps.check("{code} counts the added box(es)", function(code)
  assert(vim.fn.eval(code) == added, "added " .. added)
end)

steps.list(
  "I open {string} and mark line {int}",
  { 'I run ":edit <1>"', "I mark line <2>" },
  "Uses another file's step."
)
