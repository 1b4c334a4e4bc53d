-- Pi's grep prints `path:12: text` for a match and `path-11- text` for a line around one.
local located = require("pivi.ui.tools.located")
local pattern = require("pivi.ui.tools.grep_pattern")
local text = require("pivi.base.text")

---@class pivi.GrepLine
---@field path string
---@field number integer
---@field start integer bytes before the file's own text
---@field matches boolean

---@param line string
---@return pivi.GrepLine?
local function parse(line)
  local match, match_end, match_number = line:find(":(%d+): ")
  local around, around_end, around_number = line:find("%-(%d+)%- ")
  if match and (not around or match < around) then
    return { path = line:sub(1, match - 1), number = tonumber(match_number), start = match_end, matches = true }
  elseif around then
    return { path = line:sub(1, around - 1), number = tonumber(around_number), start = around_end, matches = false }
  end
end

---@param call pivi.Call
---@param visit fun(hit: pivi.GrepLine, line: string, body_line: integer)
local function each_match(call, visit)
  for body_line, line in ipairs(text.lines(text.plain(call.text))) do
    local hit = parse(line)
    if hit and hit.matches then
      visit(hit, line, body_line)
    end
  end
end

---@type pivi.Look
return {
  subject = function(args)
    local where = vim.trim(text.of(args.path) .. " " .. text.of(args.glob))
    return text.of(args.pattern) .. ((where == "" or where == ".") and "" or " in " .. where)
  end,
  outcome = function(call)
    local count = 0
    local files = {}
    each_match(call, function(hit)
      count = count + 1
      files[hit.path] = true
    end)
    if count == 0 then
      -- An extension's grep may print something else.
      return vim.startswith(call.text, "No matches found") and "no matches"
        or text.count(text.line_count(text.plain(call.text)), "line")
    end
    return ("%s in %s"):format(text.count(count, "match", "matches"), text.count(vim.tbl_count(files), "file"))
  end,
  paint = function(canvas, call)
    local find = pattern.finder(call.args)
    local previous = canvas.from > 1 and parse(canvas:lines(canvas.from - 1, canvas.from - 1)[1]) or nil
    for number, line in canvas:each_line() do
      local hit = parse(line)
      if hit then
        if not previous or previous.path ~= hit.path then
          canvas:mark(
            number,
            0,
            { virt_lines = { { { text.one_line(hit.path), "PiviPath" } } }, virt_lines_above = true }
          )
        end
        local padding = (" "):rep(math.max(4 - #tostring(hit.number), 0))
        canvas:conceal(number, 0, #hit.path + 1)
        canvas:insert(number, 0, padding)
        canvas:highlight(number, #hit.path + 1, hit.start, "PiviLineNumber")
        for _, span in ipairs(hit.matches and find(line:sub(hit.start + 1)) or {}) do
          canvas:highlight(number, hit.start + span[1], hit.start + span[2], "PiviMatch")
        end
        if not hit.matches then
          canvas:highlight(number, hit.start, #line, "PiviDim")
        end
      elseif line:find("^%[.*%]$") then
        canvas:highlight(number, 0, #line, "PiviDim")
      end
      previous = hit
    end
  end,
  locations = function(call, cwd)
    -- Paths are relative to the folder searched; the search of one file shows its name alone.
    local root = located.of(call, text.of(call.args.path), cwd)
    local find = pattern.finder(call.args)
    local locations = {}
    local one_file = (vim.uv.fs_stat(root) or {}).type == "file"
      or vim.fn.bufloaded(root) == 1 and vim.fn.isdirectory(root) == 0
    each_match(call, function(hit, line, body_line)
      local found = line:sub(hit.start + 1)
      local first = find(found)[1]
      locations[#locations + 1] = {
        path = one_file and root or vim.fs.joinpath(root, hit.path),
        line = hit.number,
        column = first and first[1] + 1,
        text = found,
        body_line = body_line,
      }
    end)
    return locations
  end,
}
