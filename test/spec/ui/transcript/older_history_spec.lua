local background = require("support.background")
local long_lines = require("pivi.ui.transcript.long_lines")
local spec = require("support.spec")
local transcripts = require("support.transcripts")

local LONG = ("words "):rep(long_lines.MAX_BYTES / 5)

local function restoring()
  local shown = transcripts.open(40, 20)
  shown.conversation.loading = true
  return shown
end

---Reads these messages' parts, the newest first, and draws them in one frame.
local function read(shown, parts)
  for _, part in ipairs(parts) do
    shown.conversation:prepend_stored({ type = "message", message = { role = "assistant", content = { part } } })
  end
  background.wait_until_idle()
end

local function answer(words)
  return { type = "text", text = words }
end

local function answers(count)
  return vim.tbl_map(answer, vim.tbl_map(tostring, vim.fn.range(count)))
end

local function thinking(lines)
  return { type = "thinking", thinking = ("thought\n"):rep(lines) }
end

local function closed_folds()
  return vim.tbl_filter(function(line)
    return vim.fn.foldclosed(line) ~= -1
  end, vim.fn.range(1, vim.fn.line("$")))
end

spec.it("folds a long line in the newest message before any other is read", function()
  for _, words in ipairs({ LONG, "Above\n" .. LONG }) do
    local shown = restoring()
    read(shown, { answer(words) })
    spec.equal(closed_folds(), { vim.fn.line("$") })
    read(shown, answers(3))
    spec.equal(closed_folds(), { vim.fn.line("$") })
    spec.equal(vim.fn.getline(1), "2")
  end
end)

spec.it("folds a tall entry on screen, and fills the window, as soon as history is above it", function()
  local shown = restoring()
  read(shown, { thinking(100) })
  read(shown, answers(100))
  spec.truthy(vim.fn.foldclosed("$") ~= -1)
  spec.truthy(vim.fn.line("w0") < vim.fn.foldclosed("$"))
end)
