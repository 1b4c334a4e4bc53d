-- Feeds pieces of Pi's output to a transcript, which is drawn after those whose numbers are in `pauses`.
local pieces, pauses = ...
local framing = require("pivi.pi.framing")
local scheduler = require("pivi.base.scheduler")
local conversation = require("pivi.session.conversation").new()
local live = require("pivi.session.conversation.live").new(conversation)
local framer = framing.new()
local transcript = require("pivi.ui.transcript").new("stream", conversation, function() end)
local buf = transcript:buffer()
vim.api.nvim_set_current_buf(buf)

local function draw()
  assert(vim.wait(20000, function()
    return not scheduler.busy()
  end, 1))
end

local noise = {}
local streamed = {}
for number, piece in ipairs(pieces) do
  framer:push(piece)
  for line in framer.next_line, framer do
    local record, junk = framing.parse(line)
    noise[#noise + 1] = junk
    if record and record.type == "message_end" and record.message.role == "assistant" then
      -- The finished message replaces what streamed, and would hide a fault in it.
      for _, entry in ipairs(conversation.entries) do
        streamed[#streamed + 1] = entry.chunks and table.concat(entry.chunks)
        streamed[#streamed + 1] = entry.partial and entry.partial:value().content
      end
    end
    if record then
      live:apply(record)
    end
  end
  if vim.list_contains(pauses, number) then
    draw()
  end
end
draw()
local lines = vim.api.nvim_buf_get_lines(buf, 0, -1, true)
vim.api.nvim_buf_delete(transcript:release(), { force = true })
assert(#require("pivi").failures() == 0, vim.inspect(require("pivi").failures()))
return { Text = table.concat(lines, "\n"), Noise = noise, Streamed = streamed }
