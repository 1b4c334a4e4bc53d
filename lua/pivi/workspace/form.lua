-- A file's form: the line ends, encoding and byte-order mark that its buffer's text does not hold.
local text = require("pivi.text")

local M = {}

local TYPES = { fileformat = "string", fileencoding = "string", bomb = "boolean" }
local LINE_ENDS = { unix = true, dos = true, mac = true }

---@class pivi.Form
---@field fileformat? string
---@field fileencoding? string
---@field bomb? boolean
---@field mode? integer only of a file that was removed

---@param buf integer
---@return pivi.Form
function M.of(buf)
  local options = vim.bo[buf]
  return { fileformat = options.fileformat, fileencoding = options.fileencoding, bomb = options.bomb }
end

---@param buf integer
---@param form pivi.Form
function M.give(buf, form)
  for option in pairs(TYPES) do
    if form[option] ~= nil then
      vim.bo[buf][option] = form[option]
    end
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
    and LINE_ENDS[value.fileformat or "unix"] == true
    and not (value.fileencoding or ""):find("[^%w_.:-]")
end

---Line ends and a mark that Pi wrote stay in the text, until Neovim reads the file anew.
---@param content? string
---@param form pivi.Form
---@return string? # as a buffer of that form has it
function M.fit(content, form)
  content = content and form.fileformat == "dos" and content:gsub("\r\n", "\n") or content
  return content and form.bomb and text.without_bom(content) or content
end

---@param content string
---@param form pivi.Form in which it is saved
---@return table<string, boolean> # the options that Neovim would get wrong, reading that file anew
local function misread(content, form)
  local all_crlf = content:find("\r\n", 1, true) and not content:find("^\n") and not content:find("[^\r]\n")
  return {
    fileformat = form.fileformat == "unix" and all_crlf or form.fileformat ~= "unix" and not content:find("\n"),
    fileencoding = form.fileencoding:find("^[^u]") and not content:find("[\128-\255]"),
    bomb = not form.bomb and vim.startswith(content, text.BOM),
  }
end

---Such as Latin-1, when a change takes the last accent out.
---@param buf integer
---@param before string
---@param after string
---@return pivi.Form? # what the file showed of its form before a change, and no longer does
function M.hidden_by(buf, before, after)
  local form, hidden = M.of(buf), {}
  for option, wrong in pairs(misread(after, form)) do
    if wrong and not misread(before, form)[option] then
      hidden[option] = form[option]
    end
  end
  return next(hidden) and hidden
end

return M
