-- A window in which the user rewrites a hunk. Saving or closing it keeps the text, and accepts nothing.
local aside = require("pivi.session.draft.aside")
local code = require("pivi.ui.code")
local lent_keys = require("pivi.ui.lent_keys")
local notify = require("pivi.base.notify")
local reveal = require("pivi.ui.reveal")
local scratch = require("pivi.base.scratch")

local M = {}

local MIN_HEIGHT = 5
local INDENTING = { "expandtab", "shiftwidth", "softtabstop", "tabstop", "autoindent", "commentstring" }

---@class pivi.HunkDraft
---@field buf integer
---@field hunk pivi.ReviewHunk
---@field origin integer the window that it was opened from
---@field give_back fun() its keys

---@param draft pivi.HunkDraft
local function keep(draft)
  if vim.api.nvim_buf_is_loaded(draft.buf) then
    local lines = vim.api.nvim_buf_get_lines(draft.buf, 0, -1, true)
    local emptied = #lines == 1 and lines[1] == "" and not vim.deep_equal(draft.hunk.lines, lines)
    lines = emptied and {} or lines
    -- A verdict was about the text before.
    if not vim.deep_equal(lines, draft.hunk.lines) then
      draft.hunk.lines = lines
      draft.hunk.verdict = nil
      draft.hunk.reason = nil
    end
    vim.bo[draft.buf].modified = false
  end
end

---@type table<pivi.Review, pivi.Autosave>
local autosaves = {}

---@param review pivi.Review
---@return string # the user's versions of its hunks
local function written(review)
  local texts = {}
  local draft = review.draft
  for _, hunk in ipairs(review.hunks) do
    local is_open = draft and draft.hunk == hunk and vim.api.nvim_buf_is_loaded(draft.buf)
    local lines = draft and is_open and vim.api.nvim_buf_get_lines(draft.buf, 0, -1, true) or hunk.lines
    texts[#texts + 1] = not vim.deep_equal(lines, hunk.proposed) and table.concat(lines, "\n") or nil
  end
  return table.concat(texts, "\n\n")
end

---@param review pivi.Review
---@return pivi.ReviewHunk? # the one that was being rewritten
function M.close(review)
  local draft = review.draft
  if not draft then
    return nil
  end
  review.draft = nil
  keep(draft)
  local inside = vim.api.nvim_get_current_buf() == draft.buf
  draft.give_back()
  scratch.delete(draft.buf)
  if inside then
    vim.cmd.stopinsert()
    vim.fn.win_gotoid(draft.origin)
  end
  return draft.hunk
end

---Closes the window for good, as the review ends.
---@param review pivi.Review
function M.finish(review)
  M.close(review)
  if autosaves[review] then
    autosaves[review]:close()
    autosaves[review] = nil
  end
end

---@param review pivi.Review
---@param hunk pivi.ReviewHunk
---@param keys pivi.KeySet
---@return nil
function M.open(review, hunk, keys)
  M.close(review)
  local buf = scratch.buffer("review/hunk")
  local origin = vim.api.nvim_get_current_win()
  vim.bo[buf].undolevels = -1
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, hunk.lines)
  vim.bo[buf].undolevels = vim.go.undolevels
  vim.bo[buf].buftype = "acwrite"
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modified = false
  for _, name in ipairs(INDENTING) do
    vim.bo[buf][name] = vim.bo[review.buf][name]
  end
  local room = math.floor(vim.api.nvim_win_get_height(review.win) * 2 / 3)
  local place = { win = review.win, split = "below", height = math.max(math.min(#hunk.lines + 2, room), MIN_HEIGHT) }
  local win = reveal.if_room(function()
    return vim.api.nvim_open_win(buf, true, place)
  end)
  if not win then
    scratch.delete(buf)
    return notify.warn("no room for another window")
  end
  local draft = { buf = buf, hunk = hunk, origin = origin, give_back = lent_keys.lend(buf, keys) }
  review.draft = draft
  autosaves[review] = autosaves[review] or aside.autosave(review.session, function()
    return written(review)
  end)
  autosaves[review]:follow(buf)
  local winbar = " Your version of the hunk%<%=<C-s> accepts, q goes back "
  scratch.set_up_window(win, "pivi-hunk", { winbar = winbar, foldenable = false })
  code.highlight_buffer(buf, hunk.path and code.filetype_of_file(hunk.path) or vim.bo[review.buf].filetype)
  vim.api.nvim_create_autocmd({ "BufWriteCmd", "QuitPre", "BufUnload" }, {
    buffer = buf,
    callback = function()
      keep(draft)
      review.job:request()
    end,
  })
end

return M
