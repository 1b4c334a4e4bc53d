-- A file's content as the model reads and writes it: UTF-8, with the file's own line ends and byte-order mark.
local encoding = require("pivi.workspace.encoding")
local formats = require("pivi.workspace.file_format")
local invalid_utf8 = require("pivi.workspace.invalid_utf8")
local text = require("pivi.base.text")

local M = {}

---Neovim falls back on Latin-1 for a single stray byte. A file that is Latin-1 has an accent in a word, and no UTF-8.
---@param content pivi.Content
---@return string? # its bytes, if they are UTF-8 after all
local function mistaken_for_latin1(content)
  local bytes = content.format.fileencoding == "latin1"
    and content.text:find("[\128-\255]")
    and encoding.can_hold(content.text, "latin1")
    and vim.iconv(content.text, "utf-8", "latin1")
  local has_accent = bytes and (bytes:find("[%a\192-\253][\192-\253]") or bytes:find("[\192-\253]%a"))
  -- A word's last accent and a sign after it, as in ß», look like a UTF-8 character by chance.
  local has_utf8 = bytes and invalid_utf8.has_character((bytes:gsub("[%a\192-\255][\198-\223][\128-\191]", "")))
  return bytes and (not has_accent or has_utf8) and bytes or nil
end

---@param content pivi.Content
---@return string # with its stray bytes
local function as_bytes(content)
  local format = content.format
  local as_utf8 =
    { fileformat = format.fileformat, fileencoding = "utf-8", bomb = format.bomb and format.fileencoding == "utf-8" }
  return encoding.encode(mistaken_for_latin1(content) or content.text, as_utf8)
end

---@param content pivi.Content
---@return string
function M.text(content)
  return invalid_utf8.marked(as_bytes(content))
end

---@param content pivi.Content
---@return string # as the companion works it out for what the model has read
function M.digest(content)
  return vim.fn.sha256(M.text(content))
end

---@param content pivi.Content
---@param new string
---@return string # the 'fileformat' in which `new` has its own line ends
local function fileformat_for(content, new)
  local kept = content.format.fileformat --[[@as string]]
  if not new:find("\n", 1, true) then
    return kept
  end
  return formats.is_all_crlf(new) and (kept == "dos" or not content.text:find("\r\n", 1, true)) and "dos" or "unix"
end

---@param content pivi.Content
---@param new string from the model, in place of `text(content)`
---@return {text: string, format: pivi.FileFormat}? # for the buffer
---@return string? problem
function M.take(content, new)
  local bytes = invalid_utf8.unmark(as_bytes(content), text.whole(new))
  if not bytes then
    return nil, "has bytes that are not UTF-8 where you changed it. Keep every U+FFFD of those lines, or none"
  elseif content.direct then
    return { text = bytes, format = content.format }
  end
  local format = vim.tbl_extend("force", content.format, { fileformat = fileformat_for(content, bytes) })
  if format.fileformat ~= "unix" then
    bytes = bytes:gsub(encoding.LINE_ENDS[format.fileformat], "\n")
  end
  if mistaken_for_latin1(content) then
    return { text = vim.iconv(bytes, "latin1", "utf-8"), format = format }
  end
  local bare = text.without_bom(bytes)
  if format.fileencoding == "utf-8" then
    format.bomb = bare ~= bytes and (format.bomb or not vim.startswith(content.text, text.BOM))
  end
  return { text = format.bomb and format.fileencoding == "utf-8" and bare or bytes, format = format }
end

return M
