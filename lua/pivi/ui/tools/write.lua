local edit = require("pivi.ui.tools.edit")
local file = require("pivi.ui.tools.file")
local text = require("pivi.base.text")

local PREVIEW_LINES = 5

---@param call pivi.Call
---@return string
local function content(call)
  return text.plain(text.of(call.args.content))
end

---A write of which a review took only a part has a diff, as an edit has.
---@param call pivi.Call
---@return boolean
local function has_diff(call)
  return call.details ~= nil and type(call.details.diff) == "string"
end

---@type pivi.Look
return {
  subject = file.subject,
  about_file = true,
  outcome = function(call)
    return has_diff(call) and edit.outcome(call) or text.count(text.line_count(content(call)), "line")
  end,
  body = function(call)
    return has_diff(call) and edit.body(call) or content(call)
  end,
  preview = function(body, call)
    return has_diff(call) and edit.preview(body, call) or vim.fn.range(1, math.min(#body, PREVIEW_LINES))
  end,
  paint = function(canvas, call)
    return (has_diff(call) and edit or file).paint(canvas, call)
  end,
  place = function(call, ...)
    return (has_diff(call) and edit or file).place(call, ...)
  end,
}
