local files = require("support.files")
local spec = require("support.spec")
local states = require("pivi.session.states")

local function ask(action, conditions)
  local now, refusal = states.may_start(function(condition)
    return vim.list_contains(vim.split(conditions, " "), condition)
  end, action)
  return now and "now" or refusal or "waits"
end

local function after(state, ...)
  for _, transition in ipairs({ ... }) do
    state = states.after(state, transition)
  end
  return state
end

spec.describe("transitions", function()
  spec.it("lead a new session and a stored one to ready", function()
    spec.equal(after("launching", "spawn", "confirm"), "ready")
    spec.equal(after("launching", "load", "spawn"), "confirming")
    spec.equal(after("launching", "load", "spawn", "confirm"), "ready")
  end)

  spec.it("let a session be stopped, fail or be restarted in any state", function()
    for state in pairs(states.TRANSITIONS) do
      spec.equal({ after(state, "stop"), after(state, "exit"), after(state, "replace") }, {
        "stopped",
        "exited",
        "launching",
      }, state)
    end
  end)

  spec.it("give no second child to a session that has one, and confirm none that has not", function()
    for _, case in ipairs({
      { "ready", "spawn" },
      { "confirming", "spawn" },
      { "loading", "confirm" },
      { "stopped", "confirm" },
    }) do
      local _, problem = pcall(states.after, unpack(case))
      spec.contains(problem, ("a session that is %s cannot %s"):format(unpack(case)))
    end
  end)

  spec.it("are those that docs/architecture.md draws", function()
    local drawn = {}
    local page = files.read(spec.repository .. "/docs/architecture.md")
    for from, to, transition in page:gmatch("\n +(%l+) %-%-> (%l+): (%l+)") do
      for _, state in ipairs(from == "any" and vim.tbl_keys(states.TRANSITIONS) or { from }) do
        drawn[state] = vim.tbl_extend("error", drawn[state] or {}, { [transition] = to })
      end
    end
    spec.equal(drawn, states.TRANSITIONS)
  end)
end)

spec.describe("may this start now", function()
  local cases = {
    message = {
      ["ready"] = "now",
      ["ready answering"] = "now",
      ["ready in_shell"] = "now",
      ["ready compacting"] = "waits",
      ["ready moving"] = "waits",
      ["ready checking"] = "waits",
      ["ready searching"] = "waits",
      ["ready requesting"] = "waits",
      ["launching"] = "waits",
      ["loading"] = "waits",
      ["confirming"] = "waits",
      ["exited"] = "waits",
    },
    prompt = { ["ready answering"] = "now", ["ready in_shell"] = "a shell command is running" },
    shell = {
      ["ready"] = "now",
      ["ready in_shell"] = "a shell command is running",
      ["ready sending"] = "no shell command during a run",
      ["ready answering"] = "no shell command during a run",
    },
    command = { ["ready answering requesting moving"] = "now", ["ready searching"] = "waits", ["stopped"] = "waits" },
    compact = {
      ["ready"] = "now",
      ["confirming"] = "waits",
      ["ready sending"] = "no compaction during a run",
      ["ready in_shell"] = "no compaction during a run",
      ["ready compacting"] = "no compaction during a run",
      ["ready moving"] = "no compaction while a move",
    },
    new_session = { ["ready"] = "now", ["launching"] = "waits", ["ready answering"] = "no new session during a run" },
    clone = {
      ["ready"] = "now",
      ["confirming"] = "waits",
      ["ready checking"] = "waits",
      ["ready answering"] = "no clone during a run",
      ["ready moving"] = "the last move is still under way",
    },
    move = {
      ["ready move_queued"] = "now",
      ["ready checking answering"] = "waits",
      ["ready answering"] = "no going back during a run",
      ["ready moving"] = "the last move is still under way",
    },
    notice = { ["stopped"] = "now", ["ready moving"] = "now", ["ready checking"] = "waits" },
    reread = {
      ["ready searching"] = "now",
      ["ready undelivered"] = "waits",
      ["ready requesting"] = "waits",
      ["ready checking"] = "waits",
      ["ready moving"] = "waits",
      ["ready in_shell"] = "waits",
      ["confirming"] = "waits",
    },
    ask_for_new_session = {
      ["launching"] = "now",
      ["confirming"] = "still being restored",
      ["ready reading"] = "still being restored",
    },
    ask_for_move = {
      ["loading"] = "now",
      ["ready checking"] = "now",
      ["ready compacting"] = "no going back during a run",
      ["ready moving"] = "the last move is still under way",
      ["confirming move_queued move_behind_start"] = "a move waits",
      ["ready checking move_queued"] = "the last move is still under way",
      ["loading queued_behind_restore"] = "a prompt waits",
      ["launching"] = "is not running",
      ["exited"] = "is not running",
    },
  }
  for action in vim.spairs(states.RULES) do
    spec.it(action, function()
      for conditions, answer in pairs(cases[action]) do
        spec.contains(ask(action, conditions), answer, conditions)
      end
    end)
  end
end)
