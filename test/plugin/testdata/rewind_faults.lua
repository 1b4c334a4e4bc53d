-- Counts each call that changes the file system as a step, and has a fault begin at one of them.
local ffi = require("ffi")
ffi.cdef("int setrlimit(int, const uint64_t[2]); int getrlimit(int, uint64_t[2]);")

local M = {}

local FILE_SIZE = 1
local READING = "stat lstat fstat statfs access read readlink realpath scandir scandir_next opendir readdir closedir"

local limits = ffi.new("uint64_t[2]")
assert(ffi.C.getrlimit(FILE_SIZE, limits) == 0, "no limit on size")
local no_limit = limits[0]
vim.uv.new_signal():start("sigxfsz", function() end)

local function limit_files_to(bytes)
  limits[0] = bytes
  assert(ffi.C.setrlimit(FILE_SIZE, limits) == 0, "no limit on size")
end

local fault

---Whether this step is to fail.
local function fails(name, subject)
  local is_removal = name == "unlink" or name == "rmdir"
  -- A kill before a close is one after it. Nothing could clear up after a removal that is itself the clearing up.
  if name == "close" and fault.kind == "kill" or is_removal and fault.kind == "once" and subject:find("/%.pivi%-") then
    return false
  end
  fault.count = fault.count + 1
  if fault.count == fault.step then
    fault.begun(("%s %s"):format(name, vim.fs.basename(tostring(subject))))
    if fault.kind == "limit" then
      limit_files_to(fault.bytes)
    end
  end
  if fault.kind == "full" then
    return fault.count >= fault.step and not is_removal
  end
  return fault.count == fault.step and fault.kind ~= "limit"
end

local function fail()
  if fault.kind == "kill" then
    vim.uv.kill(vim.uv.os_getpid(), "sigkill")
  end
  return nil, "ENOSPC: no space left on device", "ENOSPC"
end

local open_files = {}

local function wrap(name, real)
  return function(subject, ...)
    local argument, offset = ...
    if not fault or name == "open" and argument == "r" or name == "close" and not open_files[subject] then
      return real(subject, ...)
    elseif fails(name, open_files[subject] or subject) then
      if name == "close" then
        open_files[subject] = nil
        real(subject)
      end
      return fail()
    elseif name == "write" and #argument > 1 and fails("write half of", open_files[subject]) then
      real(subject, argument:sub(1, math.floor(#argument / 2)), offset)
      return fail()
    end
    local result, second, third = real(subject, ...)
    if name == "close" then
      open_files[subject] = nil
    elseif result and (name == "open" or name == "mkstemp") then
      open_files[result] = subject
    end
    return result, second, third
  end
end

for key, real in pairs(vim.uv) do
  local name = key:match("^fs_(.*)")
  if name and not vim.list_contains(vim.split(READING, " "), name) then
    vim.uv[key] = wrap(name, real)
  end
end

local mkdir = vim.fn.mkdir
vim.fn.mkdir = function(path, ...)
  if fault and fails("mkdir()", path) then
    fail()
    error("E739: Cannot create directory")
  end
  return mkdir(path, ...)
end

-- The real :write runs, and the system cuts it off: once it has emptied its file, or half-way.
local command = vim.api.nvim_command
vim.api.nvim_command = function(line)
  if not (fault and line:find("^silent write")) then
    return command(line)
  end
  local name = vim.api.nvim_buf_get_name(0)
  local room = fails(":write nothing of", name) and 0
    or fails(":write half of", name) and math.floor(vim.fn.wordcount().bytes / 2)
  if not room then
    return command(line)
  end
  limit_files_to(room)
  local is_written, failure = pcall(command, line)
  limit_files_to(no_limit)
  assert(not is_written, "the write was not cut off")
  fail()
  error(failure, 0)
end

---@param wanted {kind: "kill"|"once"|"full"|"limit", step: integer, bytes: integer, begun: fun(what: string)}
function M.arm(wanted)
  fault = vim.tbl_extend("error", wanted, { count = 0 })
  open_files = {}
end

function M.disarm()
  fault = nil
  limit_files_to(no_limit)
end

return M
