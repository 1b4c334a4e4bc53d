-- A file's content as the model reads and writes it: UTF-8, with the file's own line ends and byte-order mark.
local encoding = require("pivi.workspace.encoding")
local forms = require("pivi.workspace.file_format")
local strays = require("pivi.workspace.invalid_utf8")
local text = require("pivi.base.text")

local M = {}

---Neovim falls back on Latin-1 for a single stray byte. A file that is Latin-1 has an accent in a word, and no UTF-8.
---@param content pivi.Content
---@return string? # its bytes, if they are UTF-8 after all
local function mistaken_for_latin1(content)
  local bytes = content.form.fileencoding == "latin1"
    and content.text:find("[\128-\255]")
    and encoding.can_hold(content.text, "latin1")
    and vim.iconv(content.text, "utf-8", "latin1")
  local has_accent = bytes and (bytes:find("[%a\192-\253][\192-\253]") or bytes:find("[\192-\253]%a"))
  -- A word's last accent and a sign after it, as in ß», look like a UTF-8 character by chance.
  local has_utf8 = bytes and strays.has_character((bytes:gsub("[%a\192-\255][\198-\223][\128-\191]", "")))
  return bytes and (not has_accent or has_utf8) and bytes or nil
end

---@param content pivi.Content
---@return string # with its stray bytes
local function unmarked(content)
  local form = content.form
  local as_utf8 =
    { fileformat = form.fileformat, fileencoding = "utf-8", bomb = form.bomb and form.fileencoding == "utf-8" }
  return encoding.encode(mistaken_for_latin1(content) or content.text, as_utf8)
end

---@param content pivi.Content
---@return string
function M.text(content)
  return strays.marked(unmarked(content))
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
  local kept = content.form.fileformat --[[@as string]]
  if not new:find("\n", 1, true) then
    return kept
  end
  return forms.is_all_crlf(new) and (kept == "dos" or not content.text:find("\r\n", 1, true)) and "dos" or "unix"
end

---@param content pivi.Content
---@param new string from the model, in place of `text(content)`
---@return {text: string, form: pivi.Form}? # for the buffer
---@return string? problem
function M.take(content, new)
  local bytes = strays.restore(unmarked(content), text.whole(new))
  if not bytes then
    return nil, "has bytes that are not UTF-8 where you changed it. Keep every U+FFFD of those lines, or none"
  elseif content.direct then
    return { text = bytes, form = content.form }
  end
  local form = vim.tbl_extend("force", content.form, { fileformat = fileformat_for(content, bytes) })
  if form.fileformat ~= "unix" then
    bytes = bytes:gsub(encoding.LINE_ENDS[form.fileformat], "\n")
  end
  if mistaken_for_latin1(content) then
    return { text = vim.iconv(bytes, "latin1", "utf-8"), form = form }
  end
  local bare = text.without_bom(bytes)
  if form.fileencoding == "utf-8" then
    form.bomb = bare ~= bytes and (form.bomb or not vim.startswith(content.text, text.BOM))
  end
  return { text = form.bomb and form.fileencoding == "utf-8" and bare or bytes, form = form }
end

return M
