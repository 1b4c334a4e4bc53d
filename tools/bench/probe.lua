-- The benchmark's side in the editor.
local root, pi = ...

vim.opt.runtimepath:prepend(root)
vim.g.pivi_command = pi

local probe = { stall = 0 }
package.loaded.probe = probe

---@return number milliseconds
local function now()
  return vim.uv.hrtime() / 1e6
end

local mark = vim.schedule_wrap(function(name)
  vim.rpcnotify(1, "mark", name)
end)

---@return pivi.Session?
local function session()
  local registry = package.loaded["pivi.session.registry"]
  return registry and registry.active()
end

---@return pivi.Transcript?
local function transcript()
  local active = session()
  return active and require("pivi.ui.views").of(active).transcript
end

vim.api.nvim_create_autocmd("VimEnter", {
  callback = function()
    mark("entered")
  end,
})

rawset(vim.ui, "select", function()
  vim.rpcnotify(1, "mark", "picker")
end)

local timer = assert(vim.uv.new_timer())
local finishing = false

---@return boolean
local function is_quiet()
  local active = session()
  local working = active and (not active:is("ready") or active:is("running") or active.outbox:unsent()[1])
  return not working and not require("pivi.base.scheduler").busy()
end

---Starts the timer. It looks at the time on the main loop, where a key would be handled.
function probe.begin()
  local last = now()
  local whole = false
  local loaded = false
  probe.stall = 0
  probe.later_stall = 0
  finishing = false
  local function tick()
    probe.stall = math.max(probe.stall, now() - last)
    probe.later_stall = loaded and math.max(probe.later_stall, now() - last) or 0
    loaded = package.loaded.pivi ~= nil
    last = now()
    local view = transcript()
    if not whole and view and not view:is_empty() and view.top < 1 then
      whole = view.top == view.conversation.first and not view.conversation.loading
      if whole then
        mark("whole")
      end
    end
    if finishing and is_quiet() then
      mark("quiet")
    else
      timer:start(1, 0, vim.schedule_wrap(tick))
    end
  end
  tick()
end

function probe.finish()
  finishing = true
end

---@param action fun(round: integer)
---@return number # the median milliseconds of processor time for an action and the redraw after it
local function cost(action)
  local times = {}
  for round = 1, 301 do
    local begun = os.clock()
    action(round)
    vim.cmd.redraw()
    times[round] = (os.clock() - begun) * 1000
  end
  table.sort(times)
  return times[151]
end

---@return table<string, number>
function probe.costs()
  local active = assert(session(), "no session")
  local view = assert(transcript())
  vim.api.nvim_set_current_win(view:windows()[1])
  local costs = {}
  costs.motion = cost(function(round)
    vim.cmd.normal(round % 2 == 1 and "3[[" or "3]]")
  end)
  vim.cmd.normal("G[t")
  costs.fold = cost(function()
    vim.cmd.normal("za")
  end)
  vim.cmd.normal("G")
  costs.delta = cost(function(round)
    local delta = round % 6 == 0 and "the end.\n" or "a **word** "
    active.live:apply({
      type = "message_update",
      assistantMessageEvent = { type = "text_delta", contentIndex = 0, delta = delta },
    })
    require("pivi.ui.transcript.draw").run(view, require("pivi.base.scheduler").stopwatch())
  end)
  return costs
end

local push

---Notes how long each tool call takes, from the arrival of its first record to that of another.
---@param ending string that one's type
function probe.time_calls(ending)
  local framer = getmetatable(require("pivi.pi.framing").new())
  local begun
  push = push or framer.push
  probe.calls = {}
  framer.push = function(self, chunk)
    local start = chunk:find('"tool_execution_start"', 1, true)
    local stop = chunk:find(('"%s"'):format(ending), 1, true)
    -- A chunk may end one call and begin the next, or hold all of one.
    begun = begun or start and (not stop or start < stop) and now() or nil
    if begun and stop then
      probe.calls[#probe.calls + 1] = now() - begun
      begun = start and start > stop and now() or nil
    end
    push(self, chunk)
  end
end
