local random = require("support.random")
local scheduler = require("pivi.base.scheduler")
local spec = require("support.spec")

spec.describe("assertions", function()
  spec.it("equal", function()
    spec.equal({ 1, 2 }, { 1, 3 }, "the list")
  end)

  spec.it("truthy", function()
    spec.truthy(nil)
  end)

  spec.it("contains", function()
    spec.contains("abc", "a.c")
  end)
end)

local function is_even(number)
  spec.equal(number % 2, 0)
end

spec.it("a helper", function()
  is_even(1)
end)

spec.it("a property", function()
  spec.for_all(function()
    return { "odd", random.integer(0, 9) }
  end, function(input)
    spec.equal(table.remove(input) % 2, 0)
  end)
end)

spec.it("no assertion", function() end)

spec.it("after keys", function()
  vim.api.nvim_input("ityped")
  spec.wait_until(function()
    return vim.api.nvim_get_current_line() == "typed"
  end)
  spec.equal(vim.fn.mode(), "n")
end)

local function fails_later(start)
  local began = false
  start(function()
    began = true
    error("out of cheese")
  end)
  spec.wait_until(function()
    return began
  end)
  is_even(2)
end

spec.it("a callback", function()
  fails_later(vim.schedule)
end)

spec.it("a job", function()
  fails_later(function(work)
    scheduler.job("test", "failing", work):request()
  end)
end)
