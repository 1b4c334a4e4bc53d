-- A rename's result is a count, and then the lines as they have become.
local places = require("pivi.ui.tools.places")

local PREVIEW_LINES = 5

---@type pivi.Look
return vim.tbl_extend("force", places, {
  outcome = function(call)
    return (call.text:match("[^\n]*"):gsub("[.:]$", ""))
  end,
  preview = function(body)
    return vim.fn.range(2, math.min(#body, PREVIEW_LINES + 1))
  end,
})
