-- The keys of a review, and of the window in which a hunk is rewritten.
local actions = require("pivi.features.review.actions")
local keys = require("pivi.ui.keys")

local M = {}

---@generic T
---@param name string
---@param default table<string, string|string[]>
---@param description string
---@param act fun(argument: T)
---@param argument? T
---@return pivi.BoundKey
local function key(name, default, description, act, argument)
  local function run()
    act(argument)
  end
  return { name = name, keys = default, description = description, run = run }
end

M.hunk = keys.with_list("hunk", {
  key("send", { ["<C-s>"] = { "n", "i" } }, "Accept this text", actions.leave_draft, true),
  key("close", { q = "n" }, "Keep this text, and decide later", actions.leave_draft, false),
})

M.review = keys.with_list("review", {
  key("accept", { ga = "n" }, "Accept the hunk", actions.accept),
  key("reject", { gx = "n" }, "Reject the hunk", actions.reject),
  key("explain", { gs = "n" }, "Reject the hunk, and say why", actions.explain),
  key("modify", { gm = "n" }, "Modify the hunk, or see all of it", actions.modify, M.hunk),
  key("accept-all", { gA = "n" }, "Accept every hunk that waits", actions.accept_all),
  key("reject-all", { gX = "n" }, "Reject every hunk that waits", actions.reject_all),
  key("next-hunk", { ["]c"] = "n" }, "Next hunk", actions.jump, 1),
  key("previous-hunk", { ["[c"] = "n" }, "Previous hunk", actions.jump, -1),
}, { ":close", "Closing the file's window rejects every hunk that waits" })

return M
