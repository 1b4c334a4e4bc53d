local background = require("support.background")
local scheduler = require("pivi.base.scheduler")
local spec = require("support.spec")

local function job(name)
  return scheduler.job("test", name, function()
    background.note(name)
  end)
end

spec.it("joins requests", function()
  local a = job("a")
  a:request()
  a:request_paced()
  a:request()
  background.note("asked")
  background.expect_notes({ "asked", "a" })
end)

spec.it("drops cancelled work", function()
  local a = job("a")
  a:request()
  job("b"):request()
  a:cancel()
  background.expect_notes({ "b" })
end)

spec.it("takes a request after a cancel", function()
  local a = job("a")
  a:request()
  a:cancel()
  a:request()
  background.expect_notes({ "a" })
end)

spec.it("drops work that is cancelled while it runs", function()
  local runs = 0
  local a
  a = scheduler.job("test", "a", function()
    runs = runs + 1
    background.note("a")
    a:cancel()
    return runs < 3
  end)
  a:request()
  background.expect_notes({ "a" })
end)

spec.it("takes turns with long work", function()
  local runs = 0
  local long = scheduler.job("test", "a", function()
    runs = runs + 1
    background.note("a")
    return runs < 2
  end)
  long:request()
  job("b"):request()
  background.expect_notes({ "a", "b", "a" })
end)

spec.it("starts a frame in a slice of its own once this one is under way", function()
  local pass = background.stop_the_clock()
  local frame = job("frame")
  frame.throttled = true
  scheduler
    .job("test", "slow", function()
      pass(2)
      vim.schedule(function()
        background.note("editor")
      end)
    end)
    :request()
  job("plain"):request()
  frame:request()
  background.expect_notes({ "plain", "editor", "frame" })
end)

spec.it("keeps a failure and goes on", function()
  local bad = scheduler.job("child", "bad", function()
    error("broke", 0)
  end)
  bad:request()
  job("b"):request()
  background.expect_notes({ "b" })
  local failure = spec.take_failures()[1]
  spec.equal({ failure.child, failure.handler, failure.error:match("%a+") }, { "child", "bad", "broke" })
end)

spec.it("waits out textlock", function()
  vim.keymap.set("n", "x", function()
    job("a"):request()
    background.wait_until_idle()
    background.note("locked")
    return ""
  end, { expr = true })
  vim.api.nvim_input("x")
  background.expect_notes({ "locked", "a" })
end)

local function request_in_the_command_line_window()
  vim.keymap.set("n", "x", function()
    job("a"):request()
    background.wait_until_idle()
    background.note(vim.fn.getcmdwintype())
  end)
  vim.api.nvim_input("q:x:q<CR>")
end

spec.it("waits out the command-line window", function()
  request_in_the_command_line_window()
  background.expect_notes({ ":", "a" })
end)

spec.it("goes on when that window closes with no event", function()
  vim.o.eventignore = "CmdwinLeave"
  request_in_the_command_line_window()
  background.expect_notes({ ":", "a" })
end)

spec.describe("an action that runs alone", function()
  local function note_outside(name)
    scheduler.outside(function()
      background.note(name)
    end)
  end

  local function run_callbacks()
    local ran = false
    -- Behind the timer of any job.
    vim.defer_fn(function()
      ran = true
    end, 2)
    spec.truthy(vim.wait(20000, function()
      return ran
    end, 1))
  end

  spec.it("holds a job back", function()
    job("job"):request()
    scheduler.alone(function()
      run_callbacks()
      background.note("alone")
    end)
    background.expect_notes({ "alone", "job" })
  end)

  spec.it("holds other actions back, and keeps their order", function()
    scheduler.outside(function()
      scheduler.alone(run_callbacks)
      background.note("first")
    end)
    note_outside("second")
    scheduler.alone(run_callbacks)
    spec.truthy(scheduler.busy())
    background.note("alone")
    note_outside("third")
    background.expect_notes({ "alone", "first", "second", "third" })
  end)

  spec.it("lets the others go on when it fails", function()
    note_outside("next")
    spec.equal(
      { pcall(scheduler.alone, function()
        run_callbacks()
        error("broken", 0)
      end) },
      { false, "broken" }
    )
    background.expect_notes({ "next" })
  end)
end)
