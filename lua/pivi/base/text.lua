-- Text from a model, a tool or a file, made fit for a buffer or a one-line place.
local M = {}

M.BOM = "\239\187\191"
local SURROGATE = "\237[\160-\191][\128-\191]"

---@param value any
---@return string # the value if it is a string, else ""
function M.of(value)
  return type(value) == "string" and value or ""
end

---@param text string
---@return string
function M.without_bom(text)
  return vim.startswith(text, M.BOM) and text:sub(#M.BOM + 1) or text
end

---Replaces each half of a character that was cut in two (see base/json.lua) with U+FFFD.
---@param text string
---@return string
function M.whole(text)
  return text:find("\237", 1, true) and (text:gsub(SURROGATE, "\239\191\189")) or text
end

---@param half string a surrogate as three bytes
---@return integer # its ten bits
local function surrogate_bits(half)
  local _, second, third = half:byte(1, 3)
  return (second % 16) * 64 + third % 64
end

---Joins a character that two deltas share.
---@param carry string? the first half, left over from the last delta
---@param delta string
---@return string text
---@return string? carry
function M.mend(carry, delta)
  if carry and delta:find("^\237[\176-\191][\128-\191]") then
    local code = 0x10000 + surrogate_bits(carry) * 1024 + surrogate_bits(delta)
    local function continuation(shift)
      return 128 + math.floor(code / shift) % 64
    end
    local lead = 240 + math.floor(code / 262144)
    delta = string.char(lead, continuation(4096), continuation(64), continuation(1)) .. delta:sub(4)
  elseif carry then
    delta = carry .. delta
  end
  if delta:find("^\237[\160-\175][\128-\191]", -3) then
    return delta:sub(1, -4), delta:sub(-3)
  end
  return delta, nil
end

---@param text string
---@param lines? string[] a list to add to
---@return string[]
function M.lines(text, lines)
  text = M.whole(text)
  lines = lines or {}
  local count = #lines
  local start = 1
  while true do
    local stop = text:find("\n", start, true)
    count = count + 1
    lines[count] = text:sub(start, stop and stop - 1)
    if not stop then
      return lines
    end
    start = stop + 1
  end
end

---@param text string
---@return integer # 0 for no text
function M.line_count(text)
  local count = text == "" and 0 or 1
  local stop = text:find("\n", 1, true)
  while stop do
    count = count + 1
    stop = text:find("\n", stop + 1, true)
  end
  return count
end

---A program's output without its colour codes, the CR of CRLF and its last newline.
---@param output string
---@return string
function M.plain(output)
  if output:find("\27", 1, true) then
    output = output:gsub("\27%[[0-?]*[ -/]*[@-~]", ""):gsub("\27%][^\7\27\n]*\7", "")
    output = output:gsub("\27%][^\7\27\n]*\27\\?", "")
    -- `tput sgr0` also chooses a character set.
    output = output:gsub("\27[()][0-~]", "")
  end
  if output:find("\r", 1, true) then
    output = output:gsub("\r\n", "\n")
  end
  return output:byte(-1) == 10 and output:sub(1, -2) or output
end

---The start of `text`, at most `bytes` long, with no character cut in two.
---@param text string
---@param bytes integer
---@return string
function M.head(text, bytes)
  if #text <= bytes then
    return text
  end
  while bytes > 0 and text:find("^[\128-\191]", bytes + 1) do
    bytes = bytes - 1
  end
  return text:sub(1, bytes)
end

---The end of `text`, at most `bytes` long, with no character cut in two.
---@param text string
---@param bytes integer
---@return string
function M.tail(text, bytes)
  return #text <= bytes and text or text:sub(text:find("[^\128-\191]", #text - bytes + 1) or #text + 1)
end

---@param text string
---@param bytes? integer the most to keep, 200 by default
---@return string # one line with no control character
function M.one_line(text, bytes)
  local head = M.head(text, bytes or 200)
  local line = M.whole(M.plain(head))
  if line:find("[%c\194]") then
    line = line:gsub(" *\n%s*", " ↵ "):gsub("%c", " "):gsub("\194[\128-\159]", " ")
  end
  return #head < #text and line .. "…" or line
end

---@param line string as `one_line` gives it
---@param cells integer
---@return string # the line, cut to that many screen cells
function M.fit(line, cells)
  local width = vim.api.nvim_strwidth
  if width(line) <= cells then
    return line
  end
  local keep = math.max(cells - 1, 0)
  local start = vim.fn.strcharpart(line, 0, keep, true)
  while keep > 0 and width(start) >= cells do
    keep = keep - 1
    start = vim.fn.strcharpart(line, 0, keep, true)
  end
  return start .. "…"
end

---@param count integer
---@param one string
---@param many? string
---@return string
function M.count(count, one, many)
  return ("%d %s"):format(count, count == 1 and one or many or one .. "s")
end

---@param seconds number
---@return string
function M.age(seconds)
  for _, unit in ipairs({ { 365 * 86400, "year" }, { 86400, "day" }, { 3600, "hour" }, { 60, "minute" } }) do
    if seconds >= unit[1] then
      return M.count(math.floor(seconds / unit[1]), unit[2]) .. " ago"
    end
  end
  return "just now"
end

---@param count number
---@return string # such as 950, 12.3k or 1.2M
function M.rounded(count)
  if count < 1000 then
    return ("%d"):format(count)
  end
  return count < 999950 and ("%.1fk"):format(count / 1e3) or ("%.1fM"):format(count / 1e6)
end

return M
