-- Picks the few lines of a failed call's output that say why. A report most often has a heading for each failure,
-- with the telling lines somewhere below it, and ends in a summary that says little.
local M = {}

local MAX_LINES = 8
local PLAIN_TAIL = 5
local LINES_BELOW_HEADING = 5
local BLOCK_LINES = 80
-- Of a longer output both ends are read, and of each line its start.
local READ_LINES = 2000
local READ_BYTES = 200

local GO_FAIL = "^%s*%-%-%- FAIL: (%S+)"

---@class pivi.Heading of a failed test, or a compiler's error
---@field [1] string its pattern
---@field rest? integer the lines after it that go on with its sentence
---@field lead? string the line above belongs to it, if it fits this

---@type pivi.Heading[]
local HEADINGS = {
  { GO_FAIL }, -- go test
  { "^panic: ", lead = GO_FAIL },
  { "^fatal error: " },
  { "^[^%s:]+%.go:%d+:%d+: " },
  { "^_+ %S.* _+$" }, -- pytest
  { "^FAIL: %S+ %(" }, -- unittest
  { "^ERROR: %S+ %(" },
  { "^thread '.*panicked at ", rest = 1 }, -- cargo
  { "^error%[%w+%]: " },
  { "^%s*● %S", rest = 1 }, -- Jest
  { "^%s*FAIL%s.* > " }, -- Vitest
  { "^%s*✖ .*ms%)$" }, -- node --test
  { "^%s*not ok %d" }, -- TAP
  { "^%s+%d+%) %S" }, -- Mocha, RSpec
  { "%.%w+[:(]%d[%d:,]*%)?:? %-? ?error[: ]" }, -- tsc, gcc, clang, javac, mypy
  { "%d: fatal error: " },
  { "^%s+%d+:%d+%s+error%s", lead = "^/" }, -- ESLint
  { ": undefined reference to " },
}

-- What ends a heading's lines: other tests, and what only warns.
local ENDS = { "^=== ", "^FAIL%f[%W]", "^failures:", "^warning", ": warning: ", ": note: ", "^%s*✔ " }

local TELLING = {
  "^[E>]%s+%S",
  "^%s*>%s*%d+ |",
  "^%s*%d+ +| +%S.*[^%s^~-]$",
  "^%s*|.*%^ %S",
  "^%s*[%w.]*Error%f[%W]",
  "^%s*[%w.]*Exception%f[%W]",
  "^%s*error: .*[^|-]$",
  "^%s*[-+]? ?[Ee]xpected[^:]*:",
  "^%s*[-+]? ?Received[^:]*:",
  "^%s*actual *:",
  "^%s*left: ",
  "^%s*right: ",
  "^%s*got: ",
  "^%s*want: ",
  "^%s*%S+ [!=]== %S+$",
  "^%s+Type '",
}

local FRAMES = { '^%s*File ".*", line %d', "^%s*at .*:%d", "^%s*%-%-> ", "^%s*❯ .*:%d", "^%s*[^%s:]+%.%a+:%d+" }
local FOREIGN =
  { "node_modules", "node:", "site%-packages", "/lib/python", "<frozen", "/rustc/", "/%.cargo/", "/pkg/mod/" }
vim.list_extend(FOREIGN, { "/src/testing/", "/src/runtime/", "/src/reflect/" })

local ERRORS = { "^%s*[%w.]*Error%f[%W]", "^%s*[%w.]*Exception%f[%W]", "%f[%a][Ee]rror:", "^fatal:", "^FAILED " }
local COMPLAINTS =
  { "%f[%a]ERROR%f[%A]", "%f[%a]FATAL%f[%A]", "not found", "No such file", "denied", "^npm error", "^npm ERR" }
local PARTING = { ": Leaving directory ", "^npm error", "^npm ERR", "^Node%.js v" }

---@param line string
---@param patterns string[]
---@return boolean
local function fits(line, patterns)
  for _, pattern in ipairs(patterns) do
    if line:find(pattern) then
      return true
    end
  end
  return false
end

---@param line string
---@return boolean # whether it names a place in the user's own code
local function is_own_frame(line)
  return fits(line, FRAMES) and not fits(line, FOREIGN)
end

---@param lines string[]
---@param number integer
---@return pivi.Heading?
local function heading_at(lines, number)
  local line = lines[number]
  -- Among Rust's errors only those with a place are the compiler's.
  if line:find("^error: ") and (lines[number + 1] or ""):find("^%s*%-%-> ") then
    return { "" }
  end
  for _, heading in ipairs(HEADINGS) do
    if line:find(heading[1]) then
      return not (line:find("● Console$") or line:find("^_ _ ") or line:find("^%s+%S+%.go:")) and heading or nil
    end
  end
end

---@param lines string[]
---@param number integer of a Go test's verdict
---@return integer[] # it and the test's messages, which follow it or, with -v, the test's name further up
local function go_block(lines, number)
  local name = lines[number]:match(GO_FAIL)
  local start = number
  for above = number - 1, math.max(number - BLOCK_LINES, 1), -1 do
    if lines[above]:match("^=== %u+%s+(%S+)") == name then
      start = above
      break
    end
  end
  local block = { number }
  for below = start + 1, #lines do
    if not lines[below]:find("^%s") or lines[below]:find("^%s*%-%-%- %u+: ") then
      break
    end
    -- Of many, the first have the start of a long message, and the last what ended the test.
    if #block > LINES_BELOW_HEADING then
      table.remove(block, LINES_BELOW_HEADING)
    end
    block[#block + 1] = below
  end
  return block
end

---@param lines string[]
---@param number integer
---@param heading pivi.Heading
---@return integer[] # it and its telling lines
local function block_at(lines, number, heading)
  if heading[1] == GO_FAIL then
    return go_block(lines, number)
  end
  local block = { number }
  local frame
  for below = number + 1, math.min(number + BLOCK_LINES, #lines) do
    local line = lines[below]
    if fits(line, ENDS) or heading_at(lines, below) then
      break
    elseif below <= number + (heading.rest or 0) or fits(line, TELLING) then
      -- Of a listing of code, only the line that is pointed at tells anything.
      local is_listing = line:find("^%s*%d+ +|") and not (lines[below + 1] or ""):find("^%s*|[%s~-]*%^")
      block[#block + 1] = not is_listing and below or nil
    elseif is_own_frame(line) and (not frame or line:find("^%s*File ")) then
      frame = below
    end
  end
  frame = not lines[number]:find("%.%a+[:(]%d") and frame or nil
  block = vim.list_slice(block, 1, LINES_BELOW_HEADING + (frame and 0 or 1))
  block[#block + 1] = frame
  block[#block + 1] = heading.lead and (lines[number - 1] or ""):find(heading.lead) and number - 1 or nil
  return block
end

---@param lines string[]
---@return integer[] # the first failures, as the later ones often follow from those
---@return boolean # whether they say why
local function under_headings(lines)
  local picked = {}
  local bare = {}
  for number = 1, #lines do
    local heading = heading_at(lines, number)
    local block = heading and block_at(lines, number, heading) or {}
    -- A list of the failed tests' names may come ahead of their reports.
    local says_why = block[2] or block[1] and fits(lines[number], { "error", "^panic", "%.%a+:" })
    if says_why and picked[1] and #picked + #block > MAX_LINES then
      break
    end
    vim.list_extend(says_why and picked or bare, block)
  end
  return picked[1] and picked or vim.list_slice(bare, 1, MAX_LINES - PLAIN_TAIL), picked[1] ~= nil
end

---@param lines string[]
---@param patterns string[]
---@return integer[] # the first lines that fit, each with the user's nearest frame of its stack
local function complaining(lines, patterns)
  local picked = {}
  for number, line in ipairs(lines) do
    if fits(line, patterns) and #picked < MAX_LINES - PLAIN_TAIL then
      picked[#picked + 1] = number
      -- Python prints the stack first, and most others after.
      local step = (lines[number - 1] or ""):find("^%s+%S") and not (lines[number + 1] or ""):find("^%s+at ") and -1
        or 1
      local near = number + step
      while (lines[near] or ""):find("^%s") and math.abs(near - number) < BLOCK_LINES do
        if is_own_frame(lines[near]) then
          picked[#picked + 1] = near
          break
        end
        near = near + step
      end
    end
  end
  return picked
end

---@param output string[]
---@return integer[] # numbers of lines, in order
function M.of(output)
  local lines = {}
  local numbers = {}
  for number, line in ipairs(output) do
    if (number <= READ_LINES / 2 or number > #output - READ_LINES / 2) and line:find("%S") then
      lines[#lines + 1] = line:sub(1, READ_BYTES)
      numbers[#lines] = number
    end
  end
  if #lines <= PLAIN_TAIL then
    return numbers
  end
  local picked, is_enough = under_headings(lines)
  if not is_enough then
    local errors = complaining(lines, ERRORS)
    vim.list_extend(picked, errors[1] and errors or complaining(lines, COMPLAINTS))
    local wanted = #picked + (errors[1] and 3 or PLAIN_TAIL)
    for number = #lines, 1, -1 do
      if #picked == wanted then
        break
      end
      picked[#picked + 1] = not (fits(lines[number], PARTING) or fits(lines[number], FOREIGN)) and number or nil
    end
  end
  local chosen = {}
  for _, position in ipairs(vim.list_slice(picked, 1, MAX_LINES)) do
    chosen[numbers[position]] = true
  end
  local result = vim.tbl_keys(chosen)
  table.sort(result)
  return result
end

return M
