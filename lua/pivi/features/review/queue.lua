-- The reviews that wait, in the order in which they come.
local buffers = require("pivi.workspace.buffers")
local hunks = require("pivi.workspace.hunks")
local window = require("pivi.features.review.window")

local M = {}

---@class pivi.Review: pivi.ProposedText, pivi.Verdict
---@field session? pivi.Session that waits for it
---@field name string of its buffer
---@field current integer the hunk that the keys act on
---@field brought? integer the hunk that was last brought into view
---@field job pivi.Job
---@field version? string of the buffer when the hunks were located
---@field win? integer
---@field opened integer[] windows that were made for it
---@field draft? pivi.HunkDraft
---@field lent? (fun())[] once it is shown: each gives back a buffer's keys
---@field announced? boolean
---@field closed? boolean

---@type pivi.Review[] the first is the one that shows
local queue = {}

---@return pivi.Review?
function M.shown()
  return queue[1] and queue[1].lent and not queue[1].cancelled and queue[1] or nil
end

---@return pivi.Review[] # a copy
function M.all()
  return vim.list_slice(queue)
end

---@param review pivi.Review
function M.add(review)
  queue[#queue + 1] = review
end

---@param review pivi.Review
function M.remove(review)
  queue = vim.tbl_filter(function(other)
    return other ~= review
  end, queue)
end

---Brings the hunks' places, and which of them is the current one, up to date.
---@param review pivi.Review
function M.locate(review)
  if review.version ~= buffers.version(review.buf) then
    review.version = buffers.version(review.buf)
    hunks.locate(review.hunks, review.old, buffers.text(review.buf))
  end
  local win = window.find(review)
  review.win = win or review.win
  review.current = win and window.nearest(review, win) or review.current
end

return M
