-- The children here are shell commands that misbehave as a process can, and stand for no Pi.
local background = require("support.background")
local framing = require("pivi.pi.framing")
local spec = require("support.spec")
local transport = require("pivi.pi.transport")

local function spawn(script)
  return assert(transport.spawn({
    command = { "sh", "-c", script },
    cwd = ".",
    label = "child",
    on_record = function(record)
      assert(record.type ~= "bad", "a handler that fails")
      background.note(record.type)
    end,
    on_exit = function(exit)
      background.note(exit.reason or "exit " .. exit.code)
    end,
  }))
end

local function ask(child, name)
  child:request({ type = name }, function(response)
    background.note(name .. (response.exited and " lost" or " answered"))
  end)
end

spec.it("ends a child whose record is past the limit", function()
  framing.MAX_RECORD_BYTES = 2 ^ 20
  ask(spawn([[echo '{"type":"first"}'; exec cat /dev/zero]]), "a")
  background.expect_notes({ "first", "it sent a record of more than 1 MB", "a lost" })
end)

spec.it("fails open requests in order when the child dies", function()
  local child = spawn([[read a; read b; read c; echo "$b" | sed 's/"b"/"response"/'; printf '{"type":"cu'; exit 3]])
  ask(child, "a")
  ask(child, "b")
  ask(child, "c")
  background.expect_notes({ "b answered", "exit 3", "a lost", "c lost" })
end)

spec.it("gives a refusal that names no request to the oldest of its command", function()
  local child = spawn([[read a; read b; read c; echo '{"type":"response","command":"b","success":false}']])
  ask(child, "a")
  ask(child, "b")
  ask(child, "b")
  background.expect_notes({ "b answered", "exit 0", "a lost", "b lost" })
end)

spec.it("fails a request to a child that is already dead", function()
  local child = spawn("exit 3")
  background.wait_for_notes(1)
  ask(child, "a")
  background.note("asked")
  background.expect_notes({ "exit 3", "asked", "a lost" })
end)

spec.it("goes on after a handler fails", function()
  spawn([[echo '{"type":"bad"}'; echo '{"type":"good"}']])
  background.expect_notes({ "good", "exit 0" })
  spec.equal(spec.take_failures()[1].handler, "bad")
end)

spec.it("reads nothing after a stop, and fails its requests once the child is gone", function()
  local child = spawn([[echo '{"type":"late"}'; exec cat]])
  ask(child, "a")
  child:stop(function()
    background.note("gone")
    ask(child, "b")
  end)
  background.expect_notes({ "gone", "a lost", "b lost" })
end)

spec.it("keeps whole characters in its log", function()
  local child = spawn(('printf %%s "%s" >&2'):format(("日"):rep(6000)))
  background.expect_notes({ "exit 0" })
  spec.equal(child.log:sub(1, 3), "日")
end)
