local background = require("support.background")
local draw = require("pivi.ui.transcript.draw")
local long_lines = require("pivi.ui.transcript.long_lines")
local random = require("support.random")
local spec = require("support.spec")
local transcripts = require("support.transcripts")

local LONG = "start " .. ("words "):rep(long_lines.MAX_BYTES / 6) .. "end"

local function stream_only(shown, delta)
  shown.live:apply({
    type = "message_update",
    assistantMessageEvent = { type = "text_delta", contentIndex = 0, delta = delta },
  })
end

local function stream(shown, delta)
  stream_only(shown, delta)
  shown:settle()
end

local function expect_only_long_lines_folded()
  for number, line in ipairs(vim.fn.getline(1, "$")) do
    local own = #line > long_lines.MAX_BYTES and number or -1
    spec.equal({ vim.fn.foldclosed(number), vim.fn.foldclosedend(number) }, { own, own }, "line " .. number)
  end
end

spec.it("shows both ends of a long line in one row, and keeps its text", function()
  local shown = transcripts.answer("Above\n" .. LONG .. "\nBelow", 40)
  spec.equal(shown:rows(), { "Above", "start words ⋯ 32.8k bytes ⋯ s words end", "Below" })
  spec.equal(vim.fn.getline(2), LONG)
end)

spec.it("folds a line before it grows long, so that Neovim never lays it out", function()
  local shown = transcripts.open(40)
  stream(shown, "Short so far ")
  local folded = {}
  vim.api.nvim_buf_attach(0, false, {
    on_lines = function()
      folded[#folded + 1] = vim.fn.foldclosed(1)
    end,
  })
  stream(shown, LONG)
  spec.equal(folded, { 1 })
end)

spec.it("leaves a line open that the user has opened, while it grows and after it ends", function()
  local shown = transcripts.open(40)
  stream(shown, LONG)
  shown:press("zo")
  stream(shown, " and more")
  stream(shown, "\nBelow")
  spec.equal({ vim.fn.foldclosed(1), vim.fn.foldlevel(1), vim.fn.foldlevel(2) }, { -1, 1, 0 })
end)

spec.it("puts no line into the fold above it while the user types elsewhere", function()
  local shown = transcripts.open(40)
  stream(shown, LONG)
  vim.cmd("wincmd p")
  vim.keymap.set("i", "x", function()
    stream_only(shown, "\nBelow")
    background.wait_until_idle()
    stream_only(shown, "\n" .. LONG)
    background.wait_until_idle()
    shown.conversation:append({ kind = "attachment", name = "a.txt", about = "empty", text = "" })
    background.wait_until_idle()
    background.note(vim.fn.mode())
  end)
  vim.api.nvim_feedkeys("ix", "x", false)
  background.expect_notes({ "i" })
  vim.cmd("wincmd p")
  spec.equal(vim.fn.line("$"), 4)
  expect_only_long_lines_folded()
end)

spec.it("forgets a long line that the finished message lacks", function()
  local shown = transcripts.open(40)
  stream(shown, LONG)
  shown.live:apply({ type = "message_end", message = { role = "assistant", content = "Short" } })
  shown:settle()
  spec.equal(shown:rows(), { "Short" })
end)

spec.it("folds the long lines and no others, however the text arrives", function()
  long_lines.MAX_BYTES = 50
  spec.for_all(function()
    return random.list({ "long", "half", "\n", "short", "\nshort\n" }, 1, 6)
  end, function(deltas)
    local shown = transcripts.open(40)
    local all = ""
    for _, name in ipairs(deltas) do
      local delta = ({ long = LONG:sub(1, 51), half = LONG:sub(1, 25) })[name] or name
      all = all .. delta
      stream_only(shown, delta)
      draw.run(shown.transcript, function() end)
      spec.equal(table.concat(vim.fn.getline(1, "$"), "\n"), all)
      expect_only_long_lines_folded()
    end
  end)
end)

spec.it("folds a long line that arrives below what the window shows", function()
  local shown = transcripts.open(40, 20)
  shown.conversation:append({ kind = "user", text = ("Far above\n"):rep(50) })
  stream(shown, "Above\n")
  shown:press("gg")
  stream(shown, LONG)
  expect_only_long_lines_folded()
end)
