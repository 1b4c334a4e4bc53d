-- For tests of work that runs later: a log of what happened, in order, and ways to wait for it.
local scheduler = require("pivi.base.scheduler")
local spec = require("support.spec")

local M = {}

local log = {}

function M.note(word)
  table.insert(log, tostring(word))
end

---So that no slice ends by the machine's speed. The result moves the clock on by so many milliseconds.
function M.stop_the_clock()
  local now = vim.uv.hrtime()
  rawset(vim.uv, "hrtime", function()
    return now
  end)
  return function(milliseconds)
    now = now + milliseconds * 1e6
  end
end

function M.wait_until_idle()
  spec.wait_until(function()
    return not scheduler.busy()
  end, "the end of pivi's work")
end

function M.wait_for_notes(count)
  spec.wait_until(function()
    return #log >= count
  end, ("note %d"):format(count))
end

---Checks the log once it is long enough and no work is left.
function M.expect_notes(expected)
  M.wait_for_notes(#expected)
  M.wait_until_idle()
  spec.equal(log, expected)
end

return M
