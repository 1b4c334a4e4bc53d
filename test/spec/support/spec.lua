-- What a spec file uses to declare and check its tests. spec_test.go runs each test in a Neovim of its own.
local M = {}

local WAIT_LIMIT_MS = 20000
-- A test may stop the clock.
local hrtime = vim.uv.hrtime

M.repository = vim.env.PIVI_REPOSITORY

local tests = {}
local groups = {}
local settings
local thread
local assertions = 0
local failures_taken = 0

function M.describe(name, declare)
  table.insert(groups, name .. "/")
  declare()
  table.remove(groups)
end

function M.it(name, body)
  assert(not thread, "a test cannot declare another")
  table.insert(tests, { name = table.concat(groups) .. name, body = body })
end

local function check(holds, expected, actual, what)
  assertions = assertions + 1
  if not holds then
    error(("%s\nexpected: %s\n  actual: %s"):format(what or "", expected(), vim.inspect(actual)), 3)
  end
end

---Tables are compared by what they hold.
function M.equal(actual, expected, what)
  check(vim.deep_equal(actual, expected), function()
    return vim.inspect(expected)
  end, actual, what)
end

function M.truthy(actual, what)
  check(actual, function()
    return "neither false nor nil"
  end, actual, what)
end

function M.contains(actual, part, what)
  check(type(actual) == "string" and actual:find(part, 1, true), function()
    return "a text with " .. vim.inspect(part)
  end, actual, what)
end

---Lets timers, children and keys from nvim_input have their turn until `condition` holds.
function M.wait_until(condition, what)
  local deadline = hrtime() + WAIT_LIMIT_MS * 1e6
  while not vim.wait(10, condition, 1) do
    if hrtime() > deadline then
      error("gave up waiting for " .. (what or "the condition"), 2)
    elseif coroutine.running() == thread then
      -- Only the editor's main loop reads keys.
      coroutine.yield()
    end
  end
end

---The errors that pivi has caught since the last call. One that no test takes fails the test.
function M.take_failures()
  local failures = vim.list_slice(require("pivi").failures(), failures_taken + 1)
  failures_taken = failures_taken + #failures
  return failures
end

local function with_callers(problem)
  local lines = { tostring(problem) }
  for place in debug.traceback("", 2):gmatch("\t([^\n]-%.lua:%d+):") do
    if not place:find("support/spec.lua", 1, true) and not lines[1]:find(place .. ":", 1, true) then
      table.insert(lines, "called from " .. place)
    end
  end
  return table.concat(lines, "\n")
end

---Calls `holds` with many inputs. `generate` makes one from support.random.
function M.for_all(generate, holds)
  for run = 1, settings.runs do
    math.randomseed(settings.seed * 1e6 + run)
    local input = generate()
    local ok, problem = xpcall(holds, with_callers, vim.deepcopy(input))
    if not ok then
      error(("%s\nin run %d of -spec.seed %d, with %s"):format(problem, run, settings.seed, vim.inspect(input)), 0)
    end
  end
end

---Whether a spec that generates text is to write it, and not to compare.
function M.updating()
  return settings.update
end

-- The rest is for spec_test.go.

---Loads a spec file, and gives the names of its tests.
function M.load(path)
  local source = table.concat(vim.fn.readfile(M.repository .. "/" .. path), "\n")
  -- Lua would cut the whole path short in its messages.
  assert(loadstring(source, "@" .. path))()
  assert(tests[1], path .. " has no test")
  return vim.tbl_map(function(test)
    return test.name
  end, tests)
end

local function run(test)
  test.body()
  local caught = M.take_failures()[1]
  if caught then
    error("pivi caught an error: " .. caught.error, 0)
  elseif vim.v.errmsg ~= "" then
    error("the editor showed an error: " .. vim.v.errmsg, 0)
  elseif assertions == 0 then
    error("the test asserts nothing", 0)
  end
end

function M.start(number, given_settings)
  settings = given_settings
  thread = coroutine.create(function()
    local ok, problem = xpcall(run, with_callers, tests[number])
    return { ended = true, problem = not ok and problem or nil }
  end)
end

---Runs the test until it ends or waits.
function M.resume()
  local _, outcome = assert(coroutine.resume(thread))
  return outcome or { ended = false }
end

return M
