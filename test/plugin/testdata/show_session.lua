-- Lists, restores and draws a session file, and opens all that its entries lead to.
local path = ...
local loading = require("pivi.session.stored.load")
local scheduler = require("pivi.base.scheduler")
local shape = require("pivi.ui.transcript.shape")
local tools = require("pivi.ui.tools")
local known_failures = #require("pivi").failures()
local problem

local function settle()
  local idle = vim.wait(20000, function()
    return not scheduler.busy()
  end, 0)
  assert(idle, "pivi stays busy")
  local failure = require("pivi").failures()[known_failures + 1]
  assert(not failure, failure and failure.error)
end

local function list()
  -- The catalog takes a file that it knows to have only grown.
  package.loaded["pivi.session.stored.catalog"], vim.env.PI_CODING_AGENT_SESSION_DIR = nil, vim.fs.dirname(path)
  local listed
  require("pivi.session.stored.catalog").list("/", function(stored)
    listed = stored
  end)
  settle()
  assert(#listed == 1, "the session is not listed")
  assert(not ((listed[1].name or "") .. (listed[1].prompt or "")):find("%c"), "its title has a control character")
end

local transcript = require("pivi.ui.transcript").new("fuzz", require("pivi.session.conversation").new(), function() end)
local buf = transcript:buffer()
vim.api.nvim_set_current_buf(buf)

local function open_call(call, height)
  local places = tools.locations(call, "/project")
  for line = 0, height do
    places[#places + 1] = tools.place(call, "/project", line > 0 and line or nil)
  end
  for _, place in ipairs(places) do
    for _, number in ipairs({ place.line, place.column }) do
      assert(number >= 1 and number < 2 ^ 31 and number % 1 == 0, "a place has the number " .. number)
    end
  end
  require("pivi.ui.lists").push(call.name, places)
end

local function show()
  list()
  local source = loading.from_file(assert(require("pivi.session.stored.file").open(path)))
  transcript:show((loading.start("fuzz", source, nil, function(reason)
    problem = reason
    if reason then
      transcript:show(require("pivi.session.conversation").new())
    end
  end)))
  settle()
  vim.cmd("silent! %foldopen! | redraw!")
  settle()
  for index = transcript.conversation.first, transcript.conversation.last do
    local entry = transcript.conversation.entries[index]
    local row = transcript:row(index)
    local lines = shape.lines(entry)
    assert(vim.deep_equal(lines, vim.api.nvim_buf_get_lines(buf, row, row + #lines, true)), "an entry is out of place")
    if entry.kind == "call" then
      open_call(entry, #lines)
    end
    require("pivi.ui.detail").show(entry)
    vim.api.nvim_win_close(0, true)
  end
  settle()
end

local ok, fault = xpcall(show, debug.traceback)
vim.cmd("silent! fclose!")
vim.api.nvim_buf_delete(transcript:release(), { force = true })
return { Problem = problem, Fault = not ok and fault or nil }
