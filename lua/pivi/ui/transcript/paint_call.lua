-- Decorates a tool call: its line, and what its tool makes of the rest.
local shape = require("pivi.ui.transcript.shape")
local tools = require("pivi.ui.tools")

---@param canvas pivi.Canvas
---@param call pivi.Call
local function paint_call(canvas, call)
  if canvas.from == 1 then
    local name, _, outcome = tools.header(call)
    local length = #canvas:lines(1, 1)[1]
    local subject_end = math.max(length - #outcome - #shape.SEPARATOR, #name)
    canvas:highlight(1, 0, #name, "PiviTool")
    canvas:highlight(1, #name, subject_end, "PiviSubject")
    local start = subject_end + #shape.SEPARATOR
    canvas:highlight(1, subject_end, start, "PiviDim")
    for _, chunk in ipairs(tools.colour_outcome(call)) do
      canvas:highlight(1, start, start + #chunk[1], chunk[2])
      start = start + #chunk[1]
    end
  end
  local body = canvas:part(2, canvas.count)
  local look = tools.look(call)
  if body and look.paint and call.state == "done" then
    look.paint(body, call)
  end
end

return paint_call
