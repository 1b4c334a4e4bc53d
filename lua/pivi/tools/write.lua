local file = require("pivi.tools.file")
local text = require("pivi.text")

---@param call pivi.Call
---@return string
local function content(call)
  return text.plain(text.of(call.args.content))
end

---@type pivi.Look
return {
  subject = file.subject,
  about_file = true,
  outcome = function(call)
    return text.count(text.line_count(content(call)), "line")
  end,
  body = content,
  paint = file.paint,
  place = file.place,
}
