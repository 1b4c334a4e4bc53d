local background = require("support.background")
local conversations = require("pivi.session.conversation")
local gutter = require("pivi.ui.transcript.gutter")
local lives = require("pivi.session.conversation.live")
local shape = require("pivi.ui.transcript.shape")
local spec = require("support.spec")
local transcripts = require("pivi.ui.transcript")

local function answer(ids)
  local content = vim.tbl_map(function(id)
    return { type = "toolCall", id = id, name = "tool", arguments = { id = id } }
  end, ids)
  return { role = "assistant", content = content, stopReason = "toolUse" }
end

local function running(ids)
  local live = lives.new(conversations.new())
  live:apply({ type = "message_end", message = answer(ids) })
  return live
end

local function start(live, id)
  local event = { type = "tool_execution_start", toolCallId = id, toolName = "tool", args = { id = id } }
  event.parentToolCallId = id:match("^(.*)/")
  live:apply(event)
end

local function finish(live, id, output)
  live:apply({ type = "tool_execution_end", toolCallId = id, result = { content = output } })
end

local function restored(stored)
  local conversation = conversations.new()
  local result = { role = "toolResult", toolCallId = "a", content = "", nestedCalls = stored }
  conversation:prepend_stored({ type = "message", message = result })
  conversation:prepend_stored({ type = "message", message = answer({ "a", "b" }) })
  conversation:finish_loading()
  return conversation
end

local function each(conversation, describe)
  local list = {}
  for index = conversation.first, conversation.last do
    list[#list + 1] = describe(conversation.entries[index], index)
  end
  return list
end

local function outline(conversation)
  return each(conversation, function(entry)
    return (" "):rep(entry.depth or 0) .. table.concat(shape.lines(entry), "|")
  end)
end

spec.it("puts each call below its parent and its earlier siblings, and closes those left open", function()
  local live = running({ "a", "b" })
  for _, id in ipairs({ "b/1", "a/1", "a/2", "a/1/1", "unknown/1" }) do
    start(live, id)
  end
  finish(live, "a/2", "early")
  background.wait_until_idle()
  finish(live, "b", "moved")
  finish(live, "b/1", "late")
  live:settle()
  spec.equal(outline(live.conversation), {
    "tool a · no result",
    " tool a/1 · no result",
    "  tool a/1/1 · no result",
    " tool a/2 · early|early",
    "tool b · moved|moved",
    " tool b/1 · late|late",
  })
end)

spec.it("goes on with an answer that streams below a call that waited for its place", function()
  local live = running({ "a", "b" })
  local update = { type = "message_update", assistantMessageEvent = { contentIndex = 0, delta = "so" } }
  start(live, "a/1")
  live:apply(update)
  background.wait_until_idle()
  live:apply(update)
  spec.equal(outline(live.conversation), { "tool a · running", " tool a/1 · running", "tool b · running", "soso" })
end)

spec.it("moves the entries below once for a burst of calls", function()
  local live = running({ "a", "b" })
  local moves = 0
  live.conversation.listener = {
    spread = function(_, moved)
      moves = moves + vim.tbl_count(moved)
    end,
  }
  for number = 1, 5000 do
    start(live, "b/" .. number)
    start(live, "a/" .. number)
  end
  background.wait_until_idle()
  spec.equal({ live.conversation.last, live.conversation.entries[5002].id, moves }, { 10002, "b", 2 })
end)

spec.it("restores what was stored, and no more", function()
  local calls = {
    { id = "a/1", name = "write", arguments = { path = "x", content = "one\n" }, status = "ok" },
    { id = "a/2", name = "edit", argumentsBytes = 9000, status = "error", error = "no such text" },
    { id = "a/1/1", name = "grep", arguments = { pattern = "p" }, status = "unfinished" },
  }
  spec.equal(outline(restored({ calls = calls, complete = false })), {
    "tool a · done",
    " write x · result not stored",
    "  grep p · no result",
    " edit (arguments not stored) · no such text",
    "tool b · no result",
  })
end)

spec.it("says when the stored calls have reached Pi's limit", function()
  local calls = {}
  for number = 1, 256 do
    calls[number] = { id = "a/" .. number, name = "ls", arguments = {}, status = "ok" }
  end
  spec.equal(
    outline(restored({ calls = calls, complete = false }))[258],
    "Pi stores only a call's first 256 nested calls"
  )
  spec.equal(outline(restored({ calls = calls, complete = true }))[258], "tool b · no result")
end)

spec.it("takes a record of any shape", function()
  for _, odd in ipairs({ vim.NIL, 7, { calls = "x" }, { calls = { 7, vim.NIL } } }) do
    spec.equal(#outline(restored(odd)), 2)
  end
  spec.equal(#outline(restored({ calls = { { id = 7, name = {}, arguments = 7, status = {} } } })), 3)
end)

spec.it("keeps the transcript's text and folds right, whenever it is drawn", function()
  spec.for_all(function()
    local steps = {}
    for position = 1, 30 do
      steps[position] = { math.random(6), math.random(1000) }
    end
    return steps
  end, function(steps)
    local ids = { "a", "b", "c" }
    local live = running(ids)
    live.conversation:append({ kind = "answer", text = "below" })
    local transcript = transcripts.new("nested", live.conversation, function() end)
    vim.api.nvim_set_current_buf(transcript:buffer())
    vim.wo.foldminlines = gutter.window_options.foldminlines
    for number, step in ipairs(steps) do
      local id = ids[step[2] % #ids + 1]
      if step[1] <= 2 then
        ids[#ids + 1] = id .. "/" .. number
        start(live, ids[#ids])
      elseif step[1] == 3 then
        finish(live, id, ("line\n"):rep(step[2] % 4))
      elseif step[1] == 4 and live.nested then
        live.nested:place()
        require("pivi.ui.transcript.scroll").follow_again(transcript)
      else
        require("pivi.ui.transcript.draw").run(transcript, function()
          return step[1] == 5
        end)
      end
    end
    live:settle()
    background.wait_until_idle()
    local lines = {}
    local folds = each(live.conversation, function(entry)
      lines[#lines + 1] = entry.kind == "answer" and "" or nil
      local first = #lines + 1
      vim.list_extend(lines, shape.lines(entry))
      return entry.kind == "call" and { first, #lines, 1 } or { -1, -1, 0 }
    end)
    spec.equal(vim.fn.getline(1, "$"), lines)
    spec.equal(
      each(live.conversation, function(_, index)
        local line = transcript:row(index) + 1
        return { vim.fn.foldclosed(line), vim.fn.foldclosedend(line), vim.fn.foldlevel(line) }
      end),
      folds
    )
    vim.api.nvim_buf_delete(transcript:release(), { force = true })
  end)
end)
