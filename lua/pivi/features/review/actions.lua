-- What the keys of a review do.
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local draw = require("pivi.features.review.draw")
local hunks = require("pivi.workspace.hunks")
local modify = require("pivi.features.review.modify")
local notify = require("pivi.base.notify")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local reviews = require("pivi.features.review.queue")
local window = require("pivi.features.review.window")

local M = {}

---@param review pivi.Review
---@param index integer
---@return integer? win
local function go(review, index)
  local win = window.open(review)
  if not win then
    return notify.warn("no room for another window")
  end
  review.current = index
  draw.update(review, win)
  window.go(review, win)
  return win
end

---@param review pivi.Review
local function relocate(review)
  if buffers.holds_file(review.buf) then
    disk.refresh(review.buf)
  end
  review.version = nil
  reviews.locate(review)
end

---@param review pivi.Review
---@param from integer
---@return integer? index of the first hunk from there on that waits, wrapping around
local function next_waiting(review, from)
  for offset = 0, #review.hunks - 1 do
    local index = (from + offset - 1) % #review.hunks + 1
    if hunks.waits(review.hunks[index]) then
      return index
    end
  end
end

---@param review pivi.Review after a verdict
local function go_on(review)
  relocate(review)
  local index = next_waiting(review, review.current)
  if index then
    go(review, index)
  end
  if index and review.hunks[index].verdict then
    notify.brief("warning", "these lines changed meanwhile: gm merges, gx keeps yours")
  end
  review.job:request()
end

---A key decides nothing that the user cannot see: it brings the hunk into view instead.
---@param act fun(review: pivi.Review, hunk: pivi.ReviewHunk)
---@return fun()
local function on_hunk(act)
  return function()
    local review = reviews.shown()
    if not review then
      return
    end
    relocate(review)
    local win = window.find(review)
    local hunk = review.hunks[review.current]
    if win and window.shows(review, win) then
      act(review, hunk)
    elseif go(review, review.current) then
      notify.brief("info", "this is the hunk; press the key again to decide")
    end
  end
end

---@param verdict "accepted"|"rejected"
---@param all? boolean also every other hunk that waits
---@return fun()
local function deciding(verdict, all)
  return on_hunk(function(review, hunk)
    modify.close(review)
    for _, each in ipairs(all and vim.tbl_filter(hunks.waits, review.hunks) or { hunk }) do
      each.verdict = verdict
    end
    go_on(review)
  end)
end

M.accept = deciding("accepted")
M.accept_all = deciding("accepted", true)
M.reject = deciding("rejected")
M.reject_all = deciding("rejected", true)

---@param keys pivi.KeySet for the window that opens
function M.modify(keys)
  local review = reviews.shown()
  if review then
    relocate(review)
    if review.hunks[review.current].is_fixed then
      notify.brief("info", "this hunk is no text of a file; accept or reject it")
    elseif go(review, review.current) then
      modify.open(review, review.hunks[review.current], keys)
    end
  end
end

M.explain = on_hunk(function(review, hunk)
  vim.ui.input({ prompt = "Reject, and tell Pi why: ", default = hunk.reason }, function(reason)
    if not reason then
      notify.brief("info", "cancelled; the hunk is as it was")
    elseif reviews.shown() ~= review then
      recall.add(registry.root(), reason)
      notify.brief("warning", "the review has ended; <Up> in the prompt has your words")
    else
      hunk.verdict = "rejected"
      hunk.reason = reason:find("%S") and vim.trim(reason) or nil
      go_on(review)
    end
  end)
end)

---@param direction 1|-1
function M.jump(direction)
  local review = reviews.shown()
  if review then
    reviews.locate(review)
    local win = window.find(review)
    local first, last = window.span(review.hunks[review.current])
    local line = win and vim.api.nvim_win_get_cursor(win)[1]
    local ahead = not line or (direction == 1 and line < first) or (direction == -1 and line > last)
    go(review, (review.current - 1 + direction * (vim.v.count1 - (ahead and 1 or 0))) % #review.hunks + 1)
  end
end

---@return boolean # whether there is a review to go to
function M.enter()
  local review = reviews.shown()
  if review then
    reviews.locate(review)
    vim.cmd.stopinsert()
    vim.fn.win_gotoid(go(review, next_waiting(review, review.current) or review.current) or 0)
  end
  return review ~= nil
end

---@param accept boolean
function M.leave_draft(accept)
  local review = reviews.shown()
  local hunk = review and modify.close(review)
  if review and hunk and accept then
    -- Not from the disk: the user agrees only to replace lines that they could see.
    reviews.locate(review)
    hunk.verdict = "accepted"
    hunk.agreed = hunk.present
    go_on(review)
  elseif review then
    review.job:request()
  end
end

return M
