-- A session by itself: no Pi, and no layer above it.
local agents = require("pivi.pi.agents")
local background = require("support.background")
local events = require("pivi.session.events")
local sessions = require("pivi.session")
local spec = require("support.spec")

local function new_session()
  return sessions.new(1, vim.fn.getcwd(), agents.work)
end

local function noting(action, name)
  return {
    action = action,
    run = function()
      background.note(name)
    end,
    dropped = function()
      background.note(name .. " dropped")
    end,
  }
end

spec.it("runs what has waited as soon as it is ready", function()
  local session = new_session()
  session:enqueue(noting("command", "command"))
  background.note("confirmed")
  session:advance("confirm")
  background.expect_notes({ "confirmed", "command" })
end)

spec.it("is in an activity until each one of that name has ended", function()
  local session = new_session()
  local first = session:begin("checking")
  local second = session:begin("checking")
  session:enqueue(noting("notice", "notice"))
  first()
  first()
  background.note(session:is("checking"))
  second()
  background.expect_notes({ "true", "notice" })
end)

spec.it("gives its messages back in their order and drops its commands, when it is stopped", function()
  local session = new_session()
  session.draft:set("draft")
  session.outbox:add({ text = "one", kind = "steer" })
  session:enqueue(noting("command", "command"))
  session.outbox:add({ text = "two", kind = "followUp" })
  session:detach("stop")
  spec.equal(session.draft:text(), "one\n\ntwo\n\ndraft")
  spec.equal(session.outbox:pending(), {})
  background.expect_notes({ "command dropped" })
end)

spec.it("keeps its queue through a replacement that the user did not ask for", function()
  local session = new_session()
  session.outbox:add({ text = "one", kind = "steer" })
  session:detach("replace", nil, true)
  spec.equal(session.outbox:pending(), { { label = "waiting", text = "one" } })
  spec.equal(session.draft:text(), "")
end)

spec.it("lists a move that waits for Pi's start, and not one that waits for a check", function()
  local starting = new_session()
  local checking = new_session()
  checking:advance("confirm")
  checking:begin("checking")
  starting:enqueue(noting("move", "move"))
  checking:enqueue(noting("move", "move"))
  spec.equal({ #starting.outbox:pending(), #checking.outbox:pending() }, { 1, 0 })
end)

spec.it("takes nothing into its queue once it has ended", function()
  local session = new_session()
  session:detach("exit")
  session.outbox:add({ text = "late", kind = "steer" })
  session:enqueue(noting("command", "command"))
  spec.equal(session.draft:text(), "late")
  background.expect_notes({ "command dropped" })
end)

spec.it("ends every activity with its child, but for a move, which has files to put back", function()
  local session = new_session()
  session:begin("answering")
  session:begin("requesting")
  local finish_move = session:begin("moving")
  session:detach("exit")
  spec.equal({ session:is("busy"), session:is("requesting"), session:is("moving") }, { false, false, true })
  finish_move()
  spec.equal(session:is("moving"), false)
end)

spec.it("tells of a stop at once, and of all changes together afterwards", function()
  local session = new_session()
  for _, event in ipairs({ "changed", "detached", "settled" }) do
    events.on(event, function(told)
      background.note(event .. " " .. told.state)
    end)
  end
  session:changed()
  session:detach("stop")
  background.expect_notes({ "detached stopped", "settled stopped", "changed stopped" })
end)
