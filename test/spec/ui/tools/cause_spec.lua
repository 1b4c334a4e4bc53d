local cause = require("pivi.ui.tools.cause")
local random = require("support.random")
local spec = require("support.spec")

-- For each report, a part of lines that must be picked, and after `never` of some that must not.
local REPORTS = {
  ["go-v"] = { "count_test.go:7: Count = 3", "FAIL: TestCount/two_words", never = { "only a log", "later" } },
  ["go-panic"] = { "FAIL: TestPanic", "index out of range", "sub/count.go:5", never = { "testing.go" } },
  ["cargo-build"] = { "error[E0308]", "src/lib.rs:3:18", "expected `i32`", never = { "unused", "lib.rs:1:5" } },
  ["cargo-test"] = { "src/lib.rs:6:5", "assertion `left", "left: 2", "right: 3", never = { "rustc", "rerun" } },
  make = { "a.c:3:9: error", "return x", never = { "unused", "Leaving" } },
  node = { "✖ adds", "3 !== 4", "a.test.js:3:17", never = { "node:", "duration" } },
  pytest = { "test_add _", "assert add(first", "E       assert -1 == 3", "test_a.py:6:", never = { "passed" } },
  jest = { "cart › adds", "Expected: 4", "Received: 3", "cart.test.js:5:21", never = { "Time:", "4 |" } },
  tsc = { "cart.ts(12,3)", "Type 'string'", "till.ts(4,9)", never = { "npm error" } },
  python = { "JSONDecodeError", 'main.py", line 5', never = { "loading", "__init__" } },
}

local function report(name)
  return vim.fn.readfile(("%s/test/spec/testdata/failures/%s.txt"):format(spec.repository, name))
end

local function picked(lines)
  return vim.iter(cause.of(lines)):fold("", function(joined, number)
    return joined .. lines[number] .. "\n"
  end)
end

for name, parts in vim.spairs(REPORTS) do
  spec.it("finds the cause in a report of " .. name .. ", among any progress", function()
    spec.for_all(function()
      local noise = { "", "compiling part 7", "[ 40%] done", "ok" }
      return { above = random.list(noise, 0, 40), below = name ~= "python" and random.list(noise, 0, 40) or {} }
    end, function(input)
      local shown = picked(vim.list_extend(vim.list_extend(input.above, report(name)), input.below))
      for _, part in ipairs(parts) do
        spec.contains(shown, part)
      end
      for _, part in ipairs(parts.never) do
        spec.equal(shown:find(part, 1, true), nil, shown)
      end
    end)
  end)
end

spec.it("takes the end of an output that it does not know", function()
  spec.equal(cause.of({ "a", "b", "c", "d", "e", "", "f", "g", "make: Leaving directory '/a'" }), { 3, 4, 5, 7, 8 })
end)

spec.it("picks a few lines in order, and no empty one, from any mix of reports", function()
  local lines = vim.iter(vim.spairs(REPORTS)):map(report):totable()
  lines = vim.iter(lines):flatten():totable()
  spec.for_all(function()
    return random.list(lines, 0, 60)
  end, function(output)
    local numbers = cause.of(output)
    spec.truthy(#numbers <= 8)
    for position, number in ipairs(numbers) do
      spec.truthy(number > (numbers[position - 1] or 0) and output[number]:find("%S"))
    end
  end)
end)
