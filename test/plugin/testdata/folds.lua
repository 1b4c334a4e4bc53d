-- Changes a conversation step by step, and returns the first way in which a window's text or folds are wrong.
local steps = ...
local entries = require("pivi.session.conversation.entries")
local parts = require("pivi.ui.transcript.parts")
local scheduler = require("pivi.base.scheduler")
local shape = require("pivi.ui.transcript.shape")

local conversation = require("pivi.session.conversation").new()
local live = require("pivi.session.conversation.live").new(conversation)
local transcript = require("pivi.ui.transcript").new("folds", conversation, function() end)

local function open_window()
  local win = vim.api.nvim_open_win(transcript:buffer(), false, { split = "right" })
  require("pivi.base.scratch").set_window_options(win, require("pivi.ui.transcript.gutter").window_options)
end

local function close_windows()
  for _, win in ipairs(transcript:windows()) do
    vim.api.nvim_win_close(win, true)
  end
end

local actions = {
  call = function()
    conversation:append(entries.call("id", "bash", {}))
  end,
  thinking = function()
    live:extend(conversation:append({ kind = "thinking", text = "" }), "so")
  end,
  answer = function()
    live:extend(conversation:append({ kind = "answer", text = "" }), "so")
  end,
  grow = function(index, entry, words)
    if entry and entry.chunks then
      live:extend(index, words)
    elseif entry and entry.kind == "call" then
      entry.state = "running"
      entry.text = words
      conversation:touch(index)
    end
  end,
  finish = function(index, entry, words)
    if entry and entry.kind == "call" then
      entry.state = "done"
      entry.text = words
    end
    return entry and live:close(index)
  end,
  fail = function(index, entry, words)
    if entry and entry.kind == "call" then
      entry.state = "failed"
      entry.text =
        table.concat({ words, "a.c:1: error: " .. ("long "):rep(99), words, "a.c:2: error: no", words }, "\n")
    end
    return entry and live:close(index)
  end,
  truncate = function(index, entry)
    return entry and conversation:truncate(index)
  end,
  reopen = function()
    close_windows()
    open_window()
  end,
  split = function()
    return #transcript:windows() < 3 and open_window()
  end,
}

local function fault()
  local lines = {}
  local folds = {}
  for index, entry in ipairs(conversation.entries) do
    lines[#lines + 1] = index > 1 and shape.gap(conversation.entries[index - 1], entry) and "" or nil
    local own = shape.lines(entry)
    local function read_body()
      return vim.list_slice(own, 2)
    end
    for _, fold in ipairs((parts.folds(entry, #own, read_body))) do
      for line = fold.first, fold.last do
        folds[#lines + line] = ("1:%d-%d"):format(#lines + fold.first, #lines + fold.last)
      end
    end
    vim.list_extend(lines, own)
  end
  local seen = table.concat(vim.api.nvim_buf_get_lines(transcript.buf, 0, -1, true), "\n")
  if seen ~= table.concat(lines, "\n") then
    return ("the text is %q, not %q"):format(seen, table.concat(lines, "\n"))
  end
  for _, win in ipairs(transcript:windows()) do
    for line = 1, #lines do
      local fold = vim.api.nvim_win_call(win, function()
        return ("%d:%d-%d"):format(vim.fn.foldlevel(line), vim.fn.foldclosed(line), vim.fn.foldclosedend(line))
      end)
      if fold ~= (folds[line] or "0:-1--1") then
        return ("line %d of %q is in the fold %s, not %s"):format(line, seen, fold, folds[line])
      end
    end
  end
end

open_window()
local found
for position, step in ipairs(steps) do
  local index = conversation.last - step.back
  actions[step.action](index, conversation.entries[index], ("x\n"):rep(step.lines) .. "y")
  if step.draw or position == #steps then
    assert(vim.wait(10000, function()
      return not scheduler.busy()
    end, 1))
    found = found or fault()
  end
end
close_windows()
vim.api.nvim_buf_delete(transcript:release(), { force = true })
local failure = require("pivi").failures()[1]
return found or failure and vim.inspect(failure) or ""
