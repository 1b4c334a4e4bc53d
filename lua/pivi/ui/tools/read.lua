local file = require("pivi.ui.tools.file")
local text = require("pivi.base.text")

---@param call pivi.Call
---@return boolean
local function is_image(call)
  return vim.startswith(call.text, "Read image file")
end

---@param call pivi.Call
---@return integer # how many lines at the end are Pi's word that the file goes on
local function notice_lines(call)
  return call.text:sub(-200):find("\n\n%[[^\n]* to continue%.%]$") and 2 or 0
end

---@param call pivi.Call
---@return integer
local function first_line(call)
  return math.max(math.floor(tonumber(call.args.offset) or 1), 1)
end

---@type pivi.Look
return {
  subject = function(args)
    return file.subject(args) .. (type(args.offset) == "number" and (":%d"):format(args.offset) or "")
  end,
  about_file = true,
  outcome = function(call)
    if is_image(call) then
      return "image"
    end
    local notice = notice_lines(call)
    local count = text.count(text.line_count(text.plain(call.text)) - notice, "line")
    return notice > 0 and count .. ", more in the file" or count
  end,
  paint = function(canvas, call)
    local last = is_image(call) and 0 or canvas.count - notice_lines(call)
    local content = canvas:part(1, last)
    if content then
      file.paint(content, call, first_line(call))
    end
    for line = last + 1, canvas.count do
      canvas:fill(line, "PiviDim")
    end
  end,
  place = function(call, cwd, body_line)
    return file.place(call, cwd, first_line(call) + (body_line or 1) - 1)
  end,
}
