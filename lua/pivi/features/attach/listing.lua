-- Has git or ripgrep list a project's files, with those of its submodules and nested repositories.
local program = require("pivi.features.attach.program")

local M = {}

local MAX_BYTES = 16 * 1024 * 1024
local MAX_REPOSITORIES = 200

-- A nested repository's settings may be a stranger's, and this one names a program to run.
local GIT = { "git", "-c", "core.fsmonitor=", "ls-files", "-z" }
local FILES = vim.list_extend(vim.list_slice(GIT), { "--cached", "--others", "--exclude-standard" })
local MODES = vim.list_extend(vim.list_slice(GIT), { "--stage" })
-- ripgrep reads .gitignore outside a repository too.
local RIPGREP = { "rg", "--no-config", "--files", "--null", "--hidden", "--no-require-git", "--glob", "!.git" }

---@class pivi.Listed
---@field folder string empty, or with its slash
---@field names string below that folder; each ends in a NUL

---@param command string[]
---@param cwd string
---@param max_bytes integer
---@param on_output fun(output: string)
local function run(command, cwd, max_bytes, on_output)
  local on_exit = vim.schedule_wrap(function(output)
    on_output(output.text)
  end)
  if not program.start(command, cwd, max_bytes, on_exit) then
    on_exit({ text = "" })
  end
end

---A plain search, since a pattern would take too long over a large list.
---@param list string of records that end in a NUL
---@param part string
---@return fun(): string? # each record that holds the part
local function records_with(list, part)
  local from = 1
  return function()
    local start = list:find(part, from, true)
    local stop = start and list:find("\0", start, true)
    if start and stop then
      while start > 1 and list:byte(start - 1) ~= 0 do
        start = start - 1
      end
      from = stop + 1
      return list:sub(start, stop - 1)
    end
  end
end

---@param names string
---@param modes string
---@return string[] # the folders, each with its slash, that git lists without their files
local function repositories_in(names, modes)
  local folders = {}
  for record in records_with(modes, "160000 ") do
    local submodule = record:match("^160000 %x+ [02]\t(.+)$")
    folders[#folders + 1] = submodule and submodule .. "/"
  end
  for untracked in records_with(names, "/\0") do
    folders[#folders + 1] = untracked
  end
  return folders
end

---@param cwd string
---@param on_listed fun(parts: pivi.Listed[]) with none if neither program names a file
function M.start(cwd, on_listed)
  local parts = {}
  local folders = { "" }
  local room = MAX_BYTES
  ---@param position integer
  ---@return nil
  local function list(position)
    local folder = folders[position]
    if not folder or position > MAX_REPOSITORIES or room <= 0 then
      return on_listed(parts)
    end
    local path = cwd .. "/" .. folder
    run(FILES, path, room, function(names)
      if names == "" and folder == "" then
        return run(RIPGREP, cwd, room, function(found)
          on_listed({ found ~= "" and { folder = "", names = found } or nil })
        end)
      end
      parts[#parts + 1] = { folder = folder, names = names }
      room = room - #names
      run(MODES, path, 2 * MAX_BYTES, function(modes)
        for _, inner in ipairs(repositories_in(names, modes)) do
          -- A submodule that is not checked out is an empty folder of the outer repository.
          folders[#folders + 1] = vim.uv.fs_stat(path .. inner .. ".git") and folder .. inner or nil
        end
        list(position + 1)
      end)
    end)
  end
  list(1)
end

---@param parts pivi.Listed[]
---@return fun(): string? # each name, from the project's folder
function M.names(parts)
  return coroutine.wrap(function()
    for _, part in ipairs(parts) do
      for name in part.names:gmatch("(%Z+)%z") do
        coroutine.yield(part.folder .. name)
      end
    end
  end)
end

return M
