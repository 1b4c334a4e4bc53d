-- A file's format: the line ends, encoding and byte-order mark that its buffer's text does not hold.
local LINE_ENDS = require("pivi.workspace.encoding").LINE_ENDS
local text = require("pivi.base.text")

local M = {}

local TYPES = { fileformat = "string", fileencoding = "string", bomb = "boolean" }

---@class pivi.FileFormat
---@field fileformat? string
---@field fileencoding? string
---@field bomb? boolean
---@field mode? integer only of a file that was removed

---@return pivi.FileFormat # in which a text is its own bytes
function M.plain()
  return { fileformat = "unix", fileencoding = "utf-8", bomb = false }
end

---@param content string
---@return boolean # whether it has line ends, and each is CRLF
function M.is_all_crlf(content)
  return content:find("\r\n", 1, true) ~= nil and not content:find("^\n") and not content:find("[^\r]\n")
end

---@param buf integer
---@return pivi.FileFormat # in which `:write` would store it
function M.of(buf)
  local options = vim.bo[buf]
  if options.binary then
    return M.plain()
  end
  local encoding = options.fileencoding == "" and "utf-8" or options.fileencoding
  return { fileformat = options.fileformat, fileencoding = encoding, bomb = options.bomb and encoding:find("^u") ~= nil }
end

---@param format pivi.FileFormat
---@param other pivi.FileFormat
---@return pivi.FileFormat? # the options of `format` that differ; nil for none
function M.difference(format, other)
  local differing = {}
  for option in pairs(TYPES) do
    if format[option] ~= other[option] then
      differing[option] = format[option]
    end
  end
  return next(differing) and differing or nil
end

---@param buf integer
---@param format pivi.FileFormat
function M.give(buf, format)
  local differing = M.difference(format, M.of(buf)) or {}
  if next(differing) and vim.bo[buf].binary then
    vim.bo[buf].binary = false
  end
  for option, value in pairs(differing) do
    vim.bo[buf][option] = value
  end
end

---@param value any as it was read from a record
---@return boolean
function M.is_valid(value)
  return type(value) == "table"
    and vim.iter(TYPES):all(function(option, wanted)
      return value[option] == nil or type(value[option]) == wanted
    end)
    and type(value.mode or 0) == "number"
    and LINE_ENDS[value.fileformat or "unix"] ~= nil
    and not (value.fileencoding or ""):find("[^%w_.:-]")
end

---A recorded text can hold CRs and a byte-order mark that Pi wrote. Once Neovim has read the file again, the buffer
---has them as options instead, so they are taken out for a comparison.
---@param content? string
---@param format pivi.FileFormat
---@return string? # as a buffer of that format has it
function M.fit(content, format)
  content = content and format.fileformat == "dos" and content:gsub("\r\n", "\n") or content
  return content and format.bomb and text.without_bom(content) or content
end

---@param content string
---@param format pivi.FileFormat in which it is saved
---@return table<string, boolean> # the options that Neovim would get wrong, reading that file anew
local function misread(content, format)
  local all_crlf = M.is_all_crlf(content)
  return {
    fileformat = format.fileformat == "unix" and all_crlf or format.fileformat ~= "unix" and not content:find("\n"),
    fileencoding = format.fileencoding:find("^[^u]") and not content:find("[\128-\255]"),
    bomb = not format.bomb and vim.startswith(content, text.BOM),
  }
end

---Neovim guesses a file's format from its bytes, and a change can remove the evidence: a Latin-1 file that loses its
---last accent is read as UTF-8. A rewind needs the old format to give the old bytes back.
---@param before pivi.Content
---@param after pivi.Content
---@return pivi.FileFormat? # what the file showed of its format before a change, and no longer does
function M.hidden_by(before, after)
  local hidden = M.difference(before.format, after.format) or {}
  for option, wrong in pairs(misread(after.text, after.format)) do
    if wrong and not misread(before.text, before.format)[option] then
      hidden[option] = before.format[option]
    end
  end
  return next(hidden) and hidden
end

return M
