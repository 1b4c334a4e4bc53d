local located = require("pivi.ui.tools.located")
local text = require("pivi.base.text")

---@param call pivi.Call
---@return {path: string, line: integer, column?: integer, text: string}[]
local function findings_of(call)
  local list = {}
  for _, finding in ipairs(type(call.args.findings) == "table" and call.args.findings or {}) do
    if type(finding) == "table" then
      local line = math.floor(tonumber(finding.line) or 1)
      local column = tonumber(finding.column)
      list[#list + 1] = { path = text.of(finding.path), line = line, column = column, text = text.of(finding.message) }
    end
  end
  return list
end

---@type pivi.Look
return {
  subject = function(args)
    return text.of(args.title)
  end,
  outcome = function(call)
    return call.text
  end,
  body = function(call)
    local lines = vim.tbl_map(function(finding)
      return text.one_line(("%s:%d: %s"):format(finding.path, finding.line, finding.text), 1000)
    end, findings_of(call))
    return table.concat(lines, "\n")
  end,
  paint = function(canvas)
    for number, line in canvas:each_line() do
      canvas:highlight(number, 0, #(line:match("^.-:%d+:") or ""), "PiviPath")
    end
  end,
  locations = function(call, cwd)
    local locations = findings_of(call) --[[@as pivi.Location[] ]]
    for position, location in ipairs(locations) do
      location.path = located.of(call, location.path, cwd)
      location.body_line = position
    end
    return locations
  end,
}
