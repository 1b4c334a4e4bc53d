-- Keeps pivi's modules compiled from one editor to the next, since parsing them would double the first `:Pi`.
-- vim.loader would change how all of the user's Lua loads, and opens a file for each module.
local M = {}

local FORMAT = ("1 %s"):format(jit and jit.version .. jit.arch or _VERSION)
local FOLDER_MODE = "0o700"

---@class pivi.Compiled
---@field format string
---@field modules table<string, {source: string, code: string}> by name

---@param path string
---@return pivi.Compiled
local function read(path)
  local ok, stored = pcall(function()
    local file = assert(io.open(path, "rb"))
    local content = file:read(assert(vim.uv.fs_stat(path)).size)
    file:close()
    return vim.mpack.decode(content)
  end)
  return ok and type(stored) == "table" and stored.format == FORMAT and stored or { format = FORMAT, modules = {} }
end

---Whole or not at all, since other editors may be reading.
---@param path string
---@param compiled pivi.Compiled
local function write(path, compiled)
  local temporary = ("%s.%d"):format(path, vim.uv.os_getpid())
  pcall(function()
    vim.fn.mkdir(vim.fs.dirname(path), "p", FOLDER_MODE)
    local file = assert(io.open(temporary, "wb"))
    assert(file:write(vim.mpack.encode(compiled)))
    assert(file:close())
    assert(vim.uv.fs_rename(temporary, path))
  end)
  vim.uv.fs_unlink(temporary)
end

---@param stem string a module's path, without its ending
---@return string? path
---@return uv.fs_stat.result?
local function find(stem)
  for _, path in ipairs({ stem .. ".lua", stem .. "/init.lua" }) do
    local stat = vim.uv.fs_stat(path)
    if stat then
      return path, stat
    end
  end
end

---@param path string the file that keeps them
---@param root string the folder that holds pivi's
---@return fun(name: string): function? searcher for `package.loaders`; what it cannot load is left to the next
---@return fun() save does nothing unless a module was compiled anew
function M.open(path, root)
  local compiled = read(path)
  local changed = false
  local function search(name)
    local file, stat
    if name:find("^pivi%.") then
      file, stat = find(root .. name:gsub("%.", "/"))
    end
    if not stat then
      return nil
    end
    -- Unlike the time of modification, this one cannot be set back.
    local source = ("%s %d %d %d.%d"):format(file, stat.ino, stat.size, stat.ctime.sec, stat.ctime.nsec)
    local kept = compiled.modules[name]
    local chunk = kept and kept.source == source and loadstring(kept.code)
    if not chunk then
      chunk = loadfile(file)
      compiled.modules[name] = chunk and { source = source, code = string.dump(chunk) }
      changed = true
    end
    return chunk
  end
  return search, function()
    if changed then
      write(path, compiled)
    end
  end
end

local enabled = false

function M.enable()
  if not enabled then
    enabled = true
    local root = debug.getinfo(1, "S").source:match("^@(.*)pivi/base/compiled%.lua$")
    local search, save = M.open(vim.fn.stdpath("cache") .. "/pivi/compiled", root)
    table.insert(package.loaders, 2, search)
    vim.api.nvim_create_autocmd("VimLeave", { desc = "Keep pivi's modules compiled", callback = save })
  end
end

return M
