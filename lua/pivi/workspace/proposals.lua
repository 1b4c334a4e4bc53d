-- A new text for a buffer that waits for the user's verdict. Whoever proposes it need not know who shows it.
local M = {}

---@class pivi.Verdict
---@field hunks pivi.ReviewHunk[]
---@field cancelled? boolean

---@class pivi.ProposedText
---@field buf integer
---@field old string the text that it was made from
---@field new string
---@field new_format? pivi.FileFormat what it changes of the file's format, if every hunk is accepted
---@field hunks? pivi.ReviewHunk[] in place of those between `old` and `new`
---@field name? string in place of its buffer's
---@field beside? integer[] more buffers in which its keys are to work
---@field workspace? pivi.Workspace of the agent that waits for it
---@field doubt? string why it needs a look, to tell the user
---@field finish fun(verdict: pivi.Verdict): boolean called at its end; tells whether the accepted hunks were applied

---@type fun(proposal: pivi.ProposedText): fun()
local reviewer

---@param review fun(proposal: pivi.ProposedText): fun()
function M.set_reviewer(review)
  reviewer = review
end

---@param proposal pivi.ProposedText
---@return fun() cancel safe in a fast callback
function M.review(proposal)
  return reviewer(proposal)
end

return M
