local queues = require("pivi.session.queue")
local random = require("support.random")
local spec = require("support.spec")

---`verdicts` has true or a refusal for each action that need not wait.
local function new_queue()
  local rig = { verdicts = {}, log = {} }
  rig.queue = queues.new(function(action)
    local verdict = rig.verdicts[action]
    return verdict == true, verdict ~= true and verdict or nil
  end)
  function rig.add(action, name, effect)
    local item = { action = action }
    function item.run()
      table.insert(rig.log, name)
      if effect then
        effect(item)
      end
    end
    function item.refused(refusal)
      table.insert(rig.log, name .. " refused: " .. refusal)
    end
    function item.dropped()
      table.insert(rig.log, name .. " dropped")
    end
    rig.queue:add(item)
  end
  function rig.allow(verdicts)
    rig.verdicts = verdicts
    rig.queue:start_commands()
    rig.queue:start_messages()
  end
  return rig
end

spec.it("starts at once what may start", function()
  local rig = new_queue()
  rig.verdicts = { command = true, message = true }
  rig.add("message", "a")
  rig.add("command", "b")
  spec.equal(rig.log, { "a", "b" })
end)

spec.it("starts commands ahead of messages, and each kind in its order", function()
  local rig = new_queue()
  rig.add("message", "m1")
  rig.add("command", "c1")
  rig.add("message", "m2")
  rig.add("move", "c2")
  spec.equal(rig.log, {})
  rig.allow({ command = true, move = true, message = true })
  spec.equal(rig.log, { "c1", "c2", "m1", "m2" })
end)

spec.it("lets no new message overtake one that waits", function()
  local rig = new_queue()
  rig.add("message", "old")
  rig.verdicts = { message = true }
  rig.add("message", "new")
  spec.equal(rig.log, { "old", "new" })
end)

spec.it("asks anew after each item, which may give the next a reason to wait", function()
  local rig = new_queue()
  rig.add("message", "first", function()
    rig.verdicts = {}
  end)
  rig.add("message", "second")
  rig.allow({ message = true })
  spec.equal(rig.log, { "first" })
  rig.allow({ message = true })
  spec.equal(rig.log, { "first", "second" })
end)

spec.it("does not hold a command behind one that must wait longer", function()
  local rig = new_queue()
  rig.add("move", "move")
  rig.add("command", "command")
  rig.allow({ command = true })
  spec.equal(rig.log, { "command" })
  spec.truthy(rig.queue:first(queues.is_move))
end)

spec.it("tells a refused item why, once, and does not run it", function()
  local rig = new_queue()
  rig.add("compact", "compact")
  rig.allow({ compact = "busy" })
  rig.allow({ compact = true })
  spec.equal(rig.log, { "compact refused: busy" })
end)

spec.it("does not start a command that an earlier one has dropped", function()
  local rig = new_queue()
  rig.add("command", "stop", function()
    rig.queue:drop(queues.is_command)
  end)
  rig.add("command", "later")
  rig.allow({ command = true })
  spec.equal(rig.log, { "stop", "later dropped" })
end)

spec.it("keeps a sent message, and does not send it again", function()
  local rig = new_queue()
  rig.add("message", "sent", function(item)
    rig.queue:keep_sent(item)
  end)
  rig.allow({ message = true })
  rig.allow({ message = true })
  spec.equal(rig.log, { "sent" })
  spec.equal({ #rig.queue:list(queues.is_sent), #rig.queue:list(queues.is_unsent) }, { 1, 0 })
end)

spec.it("ends each item exactly once, and the messages in their order, whatever happens meanwhile", function()
  local function any_verdicts()
    return { command = random.one_of({ true, false, "no" }), move = random.boolean(), message = random.boolean() }
  end
  spec.for_all(function()
    return random.list(function()
      return {
        add = random.one_of({ "command", "move", "message", "none" }),
        verdicts = any_verdicts(),
        drop = random.integer(1, 8) == 1,
      }
    end, 1, 30)
  end, function(steps)
    local rig = new_queue()
    local added = {}
    local messages = {}
    for number, step in ipairs(steps) do
      if step.add == "none" then
        rig.allow(step.verdicts)
      else
        added[step.add .. number] = 1
        messages[#messages + 1] = step.add == "message" and step.add .. number or nil
        rig.add(step.add, step.add .. number, function()
          rig.verdicts = step.verdicts
          rig.queue:start_commands()
        end)
      end
      if step.drop then
        rig.queue:drop(queues.is_command)
      end
    end
    for _ = 1, #steps do
      rig.allow({ command = true, move = true, message = true })
    end
    local ended = {}
    for _, line in ipairs(rig.log) do
      local name = line:match("^%w+")
      ended[name] = (ended[name] or 0) + 1
    end
    spec.equal(ended, added)
    spec.equal(vim.fn.filter(rig.log, "v:val =~ '^message'"), messages)
  end)
end)
