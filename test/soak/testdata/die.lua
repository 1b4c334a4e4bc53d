-- Kills the editor after so many writes to the project, or else once the rewind's journal is about to go.
local left, mark = ...
local project = vim.fn.getcwd() .. "/"
local journals = vim.fn.stdpath("state") .. "/pivi/rewinds/"

local function die()
  require("e2e_harness.findings").send()
  vim.fn.writefile({}, mark)
  vim.uv.kill(vim.uv.os_getpid(), "sigkill")
end

for _, name in ipairs({ "fs_unlink", "fs_rmdir", "fs_mkdir", "fs_symlink", "fs_chmod", "fs_rename", "fs_open" }) do
  local real = vim.uv[name]
  rawset(vim.uv, name, function(...)
    local first, second = ...
    local path = (name == "fs_symlink" or name == "fs_rename") and second or first
    if name == "fs_unlink" and vim.startswith(path, journals) then
      die()
    end
    local result = vim.F.pack_len(real(...))
    local only_reads = name == "fs_open" and second == "r"
    if vim.startswith(path, project) and not only_reads then
      left = left - 1
      if left == 0 then
        die()
      end
    end
    return vim.F.unpack_len(result)
  end)
end
