-- Late in its exit, Neovim dies of a write to a program that has gone.
local calls = require("support.calls")
local git = require("pivi.workspace.capture.git")
local spec = require("support.spec")
local threads = require("pivi.workspace.capture.thread")

local MORE_THAN_A_PIPE_HOLDS = { ("x"):rep(4 * 1024 * 1024) }

spec.it("ends the git that runs as the editor leaves, and starts no other", function()
  calls.project("mkfifo pipe")
  local has_ended = false
  local ending
  threads.line():add(function()
    git.run({ "hash-object", "pipe", cwd = ".", input = MORE_THAN_A_PIPE_HOLDS, may_fail = true })
    has_ended = true
    git.run({ "init", "late", cwd = "." })
  end, function(refusal)
    ending = refusal or {}
  end)
  spec.wait_until(function()
    return vim.api.nvim_get_proc_children(vim.uv.os_getpid())[1]
  end, "git's start")
  vim.api.nvim_exec_autocmds("VimLeave", {})
  spec.equal(has_ended, true)
  spec.equal(ending, { refusal = "the session has ended", lasting = true })
  spec.equal(vim.uv.fs_stat("late"), nil)
end)
