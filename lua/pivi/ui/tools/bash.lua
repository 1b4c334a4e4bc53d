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

---@param call pivi.Call
---@return string # without Pi's line on how the command ended, which is on the call's own
local function printed_by(call)
  local ending = call.state == "failed" and not call.by_user and call.text:find("\n\nCommand %l[%w .]*$")
  return ending and call.text:sub(1, ending - 1) or call.text
end

---A progress bar draws over its own line, and only its last state counts.
---@param call pivi.Call
---@return string
local function output_of(call)
  local printed = printed_by(call)
  local output = text.plain(printed:find("\27", 1, true) and printed:gsub("\27%[[01]?G", "\r") or printed)
  if not output:find("\r", 1, true) then
    return output
  end
  local lines = vim.tbl_map(function(line)
    return line:match("^.*\r([^\r]+)") or line:match("^[^\r]*")
  end, text.lines(output))
  return table.concat(lines, "\n")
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
  output = output_of,
  cause = function(body, call)
    -- What Pi puts below the output, or in its place, is on the call's line already.
    local last = not call.by_user and call.text:find("^Command [^\n]*$") and 0 or #body
    while last > 0 and (body[last] == "" or body[last] == "(no output)" or body[last]:find("^%[Showing l.*%]$")) do
      last = last - 1
    end
    return require("pivi.ui.tools.cause").of(vim.list_slice(body, 1, last))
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
