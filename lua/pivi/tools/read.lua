local file = require("pivi.tools.file")
local text = require("pivi.text")

---@type pivi.Look
return {
  subject = function(args)
    return file.subject(args) .. (type(args.offset) == "number" and (":%d"):format(args.offset) or "")
  end,
  outcome = function(call)
    if vim.startswith(call.text, "Read image file") then
      return "image"
    end
    local notice = call.text:sub(-200):match("\n\n%[[^\n]* to continue%.%]$")
    local count = text.count(text.line_count(text.plain(call.text)) - (notice and 2 or 0), "line")
    return notice and count .. ", more in the file" or count
  end,
  paint = file.paint,
  place = function(call, cwd, body_line)
    return file.place(call, cwd, math.max(tonumber(call.args.offset) or 1, 1) + (body_line or 1) - 1)
  end,
}
