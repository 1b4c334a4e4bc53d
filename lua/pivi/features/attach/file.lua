-- The text of a mentioned file, buffer or folder.
local attached = require("pivi.workspace.attached")
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local encodings = require("pivi.workspace.encoding")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

local MAX_NAMES = 300

---@param content string a file's or a program's bytes
---@return string # UTF-8 with LF and no byte-order mark, as a buffer would hold it
function M.decode(content)
  local encoding = content:find("^\255\254") and "utf-16le"
    or content:find("^\254\255") and "utf-16"
    or not encodings.is_utf8(content) and "latin1"
  content = text.without_bom(encoding and encodings.to_utf8(content, encoding) or content)
  return content:find("\r", 1, true) and content:gsub("\r\n", "\n") or content
end

---@param target pivi.Mentioned
---@return string? content
---@return string? problem
local function read(target)
  local buf = target.buf
  if not buf then
    local content, problem = paths.read(target.path, buffers.MAX_BYTES)
    return content and M.decode(content), problem
  elseif buffers.holds_file(buf) then
    disk.refresh(buf)
  end
  local problem = buffers.too_large(buffers.size(buf))
  return not problem and buffers.text(buf) or nil, problem
end

---@param content string
---@param first integer
---@param last integer
---@return string
local function lines_between(content, first, last)
  local start = 1
  local stop = 0
  for line = 1, last do
    start = line == first and stop + 1 or start
    stop = content:find("\n", stop + 1, true) or #content + 1
  end
  return content:sub(start, stop - 1)
end

---@param target pivi.Mentioned a file or a buffer
---@param mention pivi.Mention
---@return pivi.Attachment?
---@return string? problem
function M.text(target, mention)
  local content = target.content
  local problem
  if not content then
    content, problem = read(target)
    target.content = content
  end
  if not content or content:find("\0", 1, true) then
    return nil, problem or "is a binary file"
  end
  local body = content:byte(-1) == 10 and content:sub(1, -2) or content
  local count = content == "" and 0 or math.max(text.line_count(body), 1)
  local about = text.count(count, "line")
  local first = mention.first
  if first and first > count then
    return nil, "has only " .. about
  elseif first then
    local last = math.min(mention.last or first, count)
    about = (first == last and "line %d" or "lines %d-%d"):format(first, last) .. " of " .. count
    body = lines_between(body, first, last)
  end
  local options = target.buf and vim.bo[target.buf]
  return {
    name = target.name,
    about = options and options.modified and about .. ", unsaved" or about,
    text = body,
    shows = { path = target.path, digest = attached.digest(content) },
    filetype = options and options.filetype or vim.filetype.match({ filename = target.path }),
  }
end

---@param folder string
---@param most integer
---@return string[] # its entries; a folder's name ends in a slash
function M.names_in(folder, most)
  -- vim.fs.dir() would expand a $ in the name.
  local names = {}
  local scan = vim.uv.fs_scandir(folder)
  while scan and #names < most do
    local name, kind = vim.uv.fs_scandir_next(scan)
    if not name then
      break
    end
    names[#names + 1] = name ~= ".git" and (kind == "directory" and name .. "/" or name) or nil
  end
  return names
end

---@param target pivi.Mentioned a folder
---@return pivi.Attachment
function M.listing(target)
  local names = M.names_in(target.path, MAX_NAMES + 1)
  local count = #names > MAX_NAMES and ("the first %d entries"):format(MAX_NAMES)
    or text.count(#names, "entry", "entries")
  return {
    name = target.name .. "/",
    about = "folder, " .. count,
    text = M.decode(table.concat(names, "\n", 1, math.min(#names, MAX_NAMES))),
  }
end

return M
