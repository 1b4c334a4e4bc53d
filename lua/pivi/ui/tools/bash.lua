-- The model's bash tool, and the user's own shell command.
local text = require("pivi.base.text")

---@param call pivi.Call
---@return string? # says that the output was cut, if it was
local function cut_notice(call)
  local details = call.details or {}
  if details.truncated or details.truncation then
    return "output cut, see :Pi output"
  end
end

---@type pivi.Look
return {
  subject = function(args)
    return text.of(args.command)
  end,
  outcome = function(call)
    local lines = call.text == "(no output)" and 0 or text.line_count(text.plain(call.text))
    return cut_notice(call) or lines == 0 and "no output" or text.count(lines, "line")
  end,
  paint = function(canvas, call)
    if cut_notice(call) and not call.by_user then
      canvas:fill(canvas.count, "PiviDim")
    end
  end,
  reason = function(call)
    local details = call.details or {}
    local reason
    if call.by_user then
      reason = details.cancelled and "aborted" or details.exitCode and ("exited with code %s"):format(details.exitCode)
    else
      -- Pi puts how the command ended below its output.
      reason = ("\n" .. call.text:sub(-400)):match("\nCommand ([^\n]*)$") or call.text:match("%S[^\r\n]*")
    end
    return table.concat({ reason or "failed", cut_notice(call) }, ", ")
  end,
}
