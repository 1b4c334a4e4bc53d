-- The buffer of a file: finding it, loading it unseen, and its text.
local paths = require("pivi.base.paths")
local swap = require("pivi.workspace.swap")
local text = require("pivi.base.text")

local M = {}

M.MAX_BYTES = 16 * 1024 * 1024
local MAX_NAME_BYTES = 500
local SNIFF_BYTES = 8000

---@param buf integer
---@return boolean
function M.holds_file(buf)
  return vim.api.nvim_buf_is_loaded(buf) and vim.bo[buf].buftype == "" and vim.api.nvim_buf_get_name(buf) ~= ""
end

---@return integer[] # the loaded buffers that hold a file
function M.all()
  return vim.tbl_filter(M.holds_file, vim.api.nvim_list_bufs())
end

---bufnr() would take the path as a pattern.
---@param path string absolute
---@return integer? buf loaded, under this name or a link's
function M.find(path)
  local stat = vim.uv.fs_stat(path)
  local loaded = M.all()
  return vim.iter(loaded):find(function(buf)
    return vim.api.nvim_buf_get_name(buf) == path
  end) or stat and vim.iter(loaded):find(function(buf)
    local other = vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf))
    return other ~= nil and other.ino == stat.ino and other.dev == stat.dev
  end)
end

---@return fun(path: string): integer? # like `find`, for many paths that have no link in them
function M.finder()
  local found = {}
  ---@param path string
  ---@return string
  local function identity(path)
    local stat = vim.uv.fs_stat(path)
    return stat and ("%d %d"):format(stat.dev, stat.ino) or path
  end
  for _, buf in ipairs(M.all()) do
    local name = vim.api.nvim_buf_get_name(buf)
    name = vim.startswith(name, "/") and paths.real(name) or name
    found[name] = found[name] or buf
    found[identity(name)] = found[identity(name)] or buf
  end
  return function(path)
    return found[path] or found[identity(path)]
  end
end

---@param buf integer
---@param cwd string
---@return string # as the model is told it: one line, and relative where it can be
function M.name(buf, cwd)
  local name = vim.api.nvim_buf_get_name(buf)
  return name == "" and "[No Name]" or text.one_line(paths.shorten(name, cwd), MAX_NAME_BYTES)
end

---@param buf integer
---@return integer
function M.size(buf)
  return vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf))
end

---@param buf integer
---@return string # with LF for every line end, whatever the file's are
function M.text(buf)
  local content = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
  -- An empty buffer and one empty line differ only in their count of bytes.
  local empty = content == "" and vim.api.nvim_buf_call(buf, vim.fn.wordcount).bytes == 0
  return (vim.bo[buf].endofline and not empty) and content .. "\n" or content
end

---@param buf integer
---@return string # changes whenever the text does
function M.version(buf)
  return ("%d:%d"):format(buf, vim.api.nvim_buf_get_changedtick(buf))
end

---@param size integer
---@return string? # why that is too much
function M.too_large(size)
  return size > M.MAX_BYTES and ("is larger than %d MB"):format(M.MAX_BYTES / 2 ^ 20) or nil
end

---@param path string
---@return string? # why an existing file must not be loaded
local function unfit(path)
  local stat = vim.uv.fs_stat(path)
  if not stat then
    return nil
  elseif stat.type ~= "file" then
    return "is not a file"
  end
  local file = io.open(path, "rb")
  if not file then
    return "cannot be read"
  end
  local start = file:read(SNIFF_BYTES) or ""
  file:close()
  local utf16 = start:find("^\255\254") or start:find("^\254\255")
  return M.too_large(stat.size) or not utf16 and start:find("\0", 1, true) and "is a binary file" or nil
end

---Finds or loads a file's buffer. No window changes, and nothing is asked.
---@param path string absolute
---@param may_be_new? boolean
---@return integer? buf
---@return string? problem to follow the file's name
function M.load(path, may_be_new)
  local buf = M.find(path)
  if buf and (may_be_new or vim.bo[buf].modified or vim.uv.fs_stat(path)) then
    return buf
  elseif not may_be_new and not vim.uv.fs_stat(path) then
    return nil, "does not exist"
  end
  local problem = unfit(path)
  if problem then
    return nil, problem
  end
  buf = vim.fn.bufadd(path)
  -- A failing autocommand is an error that still leaves the buffer loaded.
  local failure = swap.load_without(buf)
  if not M.holds_file(buf) then
    return nil, "could not be loaded: " .. tostring(failure)
  end
  return buf
end

return M
