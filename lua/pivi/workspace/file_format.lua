-- A file's format: the line ends, encoding and byte-order mark that its buffer's text does not hold.
local text = require("pivi.base.text")

local M = {}

local OPTIONS = { "fileformat", "fileencoding", "bomb" }

---@class pivi.FileFormat
---@field fileformat? string
---@field fileencoding? string
---@field bomb? boolean
---@field mode? integer only in format 1 of the record of changes, of a file that was removed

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
  for _, option in ipairs(OPTIONS) do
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

---A text of Pi's can hold CRs and a byte-order mark. Once Neovim has read the file again, the buffer has them as
---options instead.
---@param content string
---@param format pivi.FileFormat
---@return string # as a buffer of that format has it
function M.fit(content, format)
  content = format.fileformat == "dos" and content:gsub("\r\n", "\n") or content
  return format.bomb and text.without_bom(content) or content
end

return M
