-- Finds what a draft may name: @mentions, and paths of images as terminals paste them. It looks at no file.
local markdown_blocks = require("pivi.base.markdown.blocks")

local M = {}

local MAX_NAME_BYTES = 1024
local IMAGE_ENDINGS = { png = true, jpg = true, jpeg = true, gif = true, webp = true, bmp = true }
-- Chinese and Japanese put no space after their marks, and English none after these.
local WIDE_MARKS = { "，", "。", "、", "；", "：", "！", "？", "）", "」", "—", "…", "’", "”" }

---@class pivi.Mention
---@field name string
---@field first? integer the lines that it asks for
---@field last? integer
---@field quoted? true
---@field pasted? true a path with no @
---@field loose? true such a path with bare spaces, which may be several words and hold other mentions
---@field row integer from 0
---@field start integer bytes before it in its line
---@field stop integer its last byte

---@param name string
---@return boolean
function M.has_image_ending(name)
  return IMAGE_ENDINGS[(name:sub(-5):match("%.(%a+)$") or ""):lower()] == true
end

---@param word string
---@return string # without what ends a sentence or a bracket
local function without_punctuation(word)
  return ((word:match("^.*[^.,;:!?)%]}'\"*]") or ""):gsub("'s$", ""))
end

---@param source string
---@return string
local function first_word(source)
  local word = source:match("^%S*")
  for _, mark in ipairs(WIDE_MARKS) do
    word = word:sub(1, (word:find(mark, 1, true) or 0) - 1)
  end
  return word
end

---@param rest string what follows a name
---@return integer bytes of a range at its start
---@return integer? first
---@return integer? last
local function read_range(rest)
  local range = rest:match("^:%d+%-%d+") or rest:match("^:%d+:%d+") or rest:match("^:%d+")
  if not range then
    return 0
  end
  local first = assert(tonumber(range:match("%d+")))
  local last = tonumber(range:match("%-(%d+)")) or first
  return #range, math.max(math.min(first, last), 1), math.max(first, last, 1)
end

---@param source string from an opening quote on
---@return string? content
---@return integer? bytes with the quotes
local function read_quoted(source)
  local at = source:find('["\\]', 2)
  while at and source:sub(at, at) == "\\" do
    at = source:find('["\\]', at + 2)
  end
  return at and (source:sub(2, at - 1):gsub('\\(["\\])', "%1")), at
end

---@param source string what follows an @
---@return table? mention
---@return integer? bytes
local function read_mention(source)
  local name, length
  local quoted = source:find('^"') and true
  if quoted then
    name, length = read_quoted(source)
  else
    source = without_punctuation(first_word(source))
    name = source:match("^(.+):%d+[-:]%d+$") or source:match("^(.+):%d+$") or source
    length = #name
  end
  if name and name ~= "" then
    local more, first, last = read_range(source:sub(length + 1))
    return { name = name, first = first, last = last, quoted = quoted }, length + more
  end
end

---@param source string
---@return string word its first, as a shell reads it
---@return integer bytes
function M.shell_word(source)
  local word = ""
  local at = 1
  while true do
    local whole, piece = source:match("^('([^']*)')", at)
    if source:find('^"', at) then
      local content, length = read_quoted(source:sub(at))
      whole = length and source:sub(at, at + length - 1)
      piece = content
    elseif source:find("^\\.", at) then
      whole, piece = source:match("^(\\(.))", at)
    elseif not whole then
      whole, piece = source:match("^(([^%s\\'\"]+))", at)
    end
    if not whole then
      return word, at - 1
    end
    word = word .. piece
    at = at + #whole
  end
end

---@param source string from the start of a path on
---@return table? mention
---@return integer? bytes
local function read_pasted(source)
  local word, length = M.shell_word(source)
  local name = without_punctuation(word)
  if M.has_image_ending(name) then
    return { name = name, pasted = true }, length - (#word - #name)
  end
  -- Some terminals, and every "Copy path", leave the spaces in a name as they are.
  for stop in source:gmatch("%.%a+()") do
    name = source:sub(1, stop - 1)
    if M.has_image_ending(name) then
      return not name:find("^['\"]") and { name = name, pasted = true, loose = true } or nil, #name
    end
  end
end

---@param line string
---@return {start: integer, stop: integer}[] # for each run of backticks, the code span that it would open, or else itself
local function code_spans(line)
  local spans = {}
  local closers = {}
  for start, stop in line:gmatch("()`+()") do
    spans[#spans + 1] = { start = start, stop = stop }
  end
  for span in vim.iter(spans):rev() do
    local length = span.stop - span.start
    local own_stop = span.stop
    span.stop = closers[length] or own_stop
    closers[length] = own_stop
  end
  return spans
end

---Calls `read` at each word outside code. It may return the column to go on from: a backtick in a name opens no code.
---@param line string
---@param read fun(at: integer): integer?
local function each_word(line, read)
  local spans = code_spans(line)
  local index = 1
  local from = 1
  for at in line:gmatch("%f[^%s%z][(%[]*()") do
    ---@cast at +integer, -string
    while spans[index] and spans[index].start < at do
      from = spans[index].start >= from and spans[index].stop or from
      index = index + 1
    end
    from = at >= from and read(at) or from
  end
end

---@param line string
---@param at integer
---@return boolean
local function starts_path(line, at)
  return (line:find("^['\"]?~?/", at) or line:find("^['\"]?file:///", at)) ~= nil
end

---@param line string
---@return boolean # whether it starts with a path and ends with an image's name
local function holds_only_paths(line)
  return starts_path(line, 1) and M.has_image_ending(line:match("^.*[^%s'\"]") or "")
end

---@param line string
---@param row integer
---@param alone boolean no text is on the line above or below
---@param found pivi.Mention[]
local function scan_line(line, row, alone, found)
  local has_image = vim.iter(line:gmatch("%.%a+")):any(M.has_image_ending)
  -- A log or a stack trace is a block of lines, with paths amid other words. Its images were not meant to be sent.
  has_image = has_image and (alone or holds_only_paths(line))
  each_word(line, function(at)
    local mention, length
    at = line:match("^['\"*]*()@", at) or at
    if line:find("^@", at) then
      mention, length = read_mention(line:sub(at + 1, at + MAX_NAME_BYTES))
      length = mention and length + 1
    elseif has_image and starts_path(line, at) then
      mention, length = read_pasted(line:sub(at, at + MAX_NAME_BYTES))
    end
    if mention then
      mention.row = row
      mention.start = at - 1
      mention.stop = at + length - 1
      found[#found + 1] = mention
      return not mention.loose and at + length or nil
    end
  end)
end

---@param blocks pivi.Blocks
---@param number integer
---@return boolean
local function is_fenced(blocks, number)
  local block = blocks:at(number)
  return block ~= nil and block.kind == "fenced"
end

---@param lines string[]
---@return pivi.Mention[]
function M.find(lines)
  local found = {}
  local blocks = markdown_blocks.new(lines)
  for number, line in ipairs(lines) do
    if line:find("[@/]") and not is_fenced(blocks, number) then
      local alone = not (lines[number - 1] or ""):find("%S") and not (lines[number + 1] or ""):find("%S")
      scan_line(line, number - 1, alone, found)
    end
  end
  return found
end

---@param lines string[] a draft up to the cursor
---@return integer? start the column of the @ of a mention that is being typed
---@return string? typed its name so far
function M.unfinished(lines)
  local line = is_fenced(markdown_blocks.new(lines), #lines) and "" or lines[#lines]
  local start
  local typed
  each_word(line, function(at)
    typed = line:match('^@"([^"]*)$', at) or line:match('^@([^%s"]*)$', at)
    start = typed and at
    return typed and #line + 1
  end)
  return start, typed
end

---@param name string
---@param quoted? boolean even if it needs no quotes
---@return string # the mention that names it
function M.write(name, quoted)
  local bare = not quoted and read_mention(name)
  if bare and bare.name == name then
    return "@" .. name
  end
  return ('@"%s"'):format(name:gsub('["\\]', "\\%0"))
end

return M
