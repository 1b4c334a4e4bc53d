local grep_pattern = require("pivi.ui.tools.grep_pattern")
local spec = require("support.spec")

spec.it("finds ripgrep's matches again", function()
  for _, case in ipairs({
    { pattern = "a.c", literal = true, line = "abc a.c", found = { "a.c" } },
    { pattern = [[\d]], literal = true, line = [[1 \d]], found = { [[\d]] } },
    { pattern = "apple", ignoreCase = true, line = "Apple APPLE", found = { "Apple", "APPLE" } },
    { pattern = "(?i)é", line = "É", found = { "É" } },
    { pattern = "apple", line = "Apple", found = {} },
    { pattern = "^a", line = "aaa", found = { "a" } },
    { pattern = "^a|b", line = "aab", found = { "a", "b" } },
    { pattern = [[\bcat\b]], line = "cat scatter cat", found = { "cat", "cat" } },
    { pattern = "<a@b=c>&~%", line = "x<a@b=c>&~%", found = { "<a@b=c>&~%" } },
    { pattern = '".*?"', line = '"a" and "b"', found = { '"a"', '"b"' } },
    { pattern = [[f\(\w{2,3}\)]], line = "f(a) f(abc)", found = { "f(abc)" } },
    { pattern = [[[\w.]+@]], line = "to a.b@c", found = { "a.b@" } },
    { pattern = "[[:upper:]_]+", line = "a B_C", found = { "B_C" } },
    { pattern = [[\p{Greek}]], line = "α p{Greek}", found = {} },
    { pattern = "(", line = "(", found = {} },
  }) do
    local found = vim.tbl_map(function(span)
      return case.line:sub(span[1] + 1, span[2])
    end, grep_pattern.finder(case)(case.line))
    spec.equal(found, case.found, ("%s in %q"):format(case.pattern, case.line))
  end
end)
