-- A text as what it differs in from another, so that a record grows with the edits and not with the files.
local patch = require("pivi.workspace.patch")

local M = {}

-- A change to lines of more bytes than this, as in a minified or a binary file, is narrowed to the bytes that differ.
local MAX_WHOLE_BYTES = 1024

---The bytes to keep, the bytes to drop after them, and the text to put in their place; and so on.
---@alias pivi.Delta [integer, integer, string][]

---@param content string that ends in a newline
---@return fun(lines: integer): integer # the bytes of that many lines, for counts that never fall
local function measurer(content)
  local passed = 0
  local offset = 0
  return function(lines)
    while passed < lines do
      passed = passed + 1
      offset = content:find("\n", offset + 1, true) --[[@as integer]]
    end
    return offset
  end
end

---@param old string
---@param new string
---@param base64? boolean write what is put in so, since JSON needs six bytes for a NUL
---@return pivi.Delta
function M.between(old, new, base64)
  if old == new then
    return {}
  end
  -- With one more newline, a missing last one is a difference like any other.
  old = old .. "\n"
  new = new .. "\n"
  local delta = {}
  local old_bytes = measurer(old)
  local new_bytes = measurer(new)
  local done = 0
  for position, span in ipairs(patch.spans(old, new, "myers")) do
    local old_start, old_stop, new_start, new_stop = unpack(span)
    local start = old_bytes(old_start)
    local stop = old_bytes(old_stop)
    local first = new_bytes(new_start) + 1
    local added = new:sub(first, new_bytes(new_stop))
    if #added > MAX_WHOLE_BYTES then
      local dropped = old:sub(start + 1, stop)
      local head = patch.common_head(dropped, added)
      local tail = patch.common_tail(dropped, added, head)
      added = added:sub(head + 1, #added - tail)
      start = start + head
      stop = stop - tail
    end
    delta[position] = { start - done, stop - start, base64 and vim.base64.encode(added) or added }
    done = stop
  end
  return delta
end

---@param old string
---@param delta any as it was read from a record
---@param base64? boolean
---@return string? # nil if it is no delta
function M.apply(old, delta, base64)
  if type(delta) ~= "table" then
    return nil
  end
  old = old .. "\n"
  local parts = {}
  local done = 0
  for _, part in ipairs(delta) do
    if type(part) ~= "table" or type(part[1]) ~= "number" or type(part[2]) ~= "number" or type(part[3]) ~= "string" then
      return nil
    end
    local is_read, added = pcall(base64 and vim.base64.decode or tostring, part[3])
    if not is_read then
      return nil
    end
    vim.list_extend(parts, { old:sub(done + 1, done + part[1]), added })
    done = done + part[1] + part[2]
  end
  parts[#parts + 1] = old:sub(done + 1)
  return table.concat(parts):sub(1, -2)
end

return M
