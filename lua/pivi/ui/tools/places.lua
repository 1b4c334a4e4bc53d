-- The language tools. Those that list places print `path:line:column: text`.
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local PLACE = "^(.-):(%d+):(%d+): ()"

---@param call pivi.Call
---@return pivi.Location[] # with paths as printed
local function places_of(call)
  local places = {}
  for body_line, line in ipairs(text.lines(text.plain(call.text))) do
    local path, number, column, rest = line:match(PLACE)
    places[#places + 1] = path
      and {
        path = path,
        line = tonumber(number),
        column = tonumber(column),
        text = line:sub(rest),
        body_line = body_line,
      }
  end
  return places
end

---@type pivi.Look
return {
  subject = function(args)
    local name = text.of(args.symbol) .. text.of(args.query)
    local path = text.of(args.path)
    if text.of(args.newName) ~= "" then
      return ("%s → %s"):format(name, args.newName)
    end
    local place = type(args.line) == "number" and ("%s:%.0f"):format(path, args.line) or path
    return name ~= "" and place ~= "" and name .. " in " .. place or name .. place
  end,
  outcome = function(call)
    local places = places_of(call)
    local files = {}
    if #places == 0 then
      return (call.text:match("[^\n]*"):gsub("[.:]$", ""))
    elseif #places == 1 then
      -- A library's path would leave no room for the line.
      return ("%s:%.0f"):format(places[1].path:gsub("^/.*/", "…/"), places[1].line)
    end
    for _, place in ipairs(places) do
      files[place.path] = true
    end
    local more = call.text:match("\n%[and (%d+) more%]")
    return ("%d places in %s"):format(#places, text.count(vim.tbl_count(files), "file"))
      .. (more and ", and " .. more .. " more" or "")
  end,
  paint = function(canvas)
    for number, line in canvas:each_line() do
      local path, _, _, rest = line:match(PLACE)
      if path then
        canvas:highlight(number, 0, #path, "PiviPath")
        canvas:highlight(number, #path, rest - 1, "PiviLineNumber")
      elseif line:find("^%[.*%]$") then
        canvas:highlight(number, 0, #line, "PiviDim")
      end
    end
  end,
  locations = function(call, cwd)
    local places = places_of(call)
    for _, place in ipairs(places) do
      place.path = paths.resolve(place.path, cwd)
    end
    return places
  end,
}
