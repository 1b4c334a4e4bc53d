local background = require("support.background")
local calls = require("support.calls")
local capture = require("pivi.workspace.capture")
local files = require("support.files")
local findings = require("pivi.workspace.capture.findings")
local mirrors = require("pivi.workspace.capture.mirror")
local projects = require("pivi.workspace.capture.project")
local spec = require("support.spec")
local store = require("pivi.workspace.checkpoints.store")

local MIRRORS = vim.fn.stdpath("cache") .. "/pivi/mirrors"

spec.it("copies nothing of a home folder", function()
  calls.project(":")
  spec.equal(calls.agent(".."):run("touch a"), { "not covered: the home folder is no project" })
  spec.equal(vim.uv.fs_stat(MIRRORS), nil)
end)

spec.it("takes a folder below a home that is a repository for a project of its own", function()
  calls.project("git init -q ..")
  spec.equal(calls.agent():run("touch a ../b"), { "created a" })
end)

for _, start in ipairs({ "git init -q; commit", ":" }) do
  spec.it("keeps no copy of too many files, after " .. start, function()
    calls.project("touch a b c; " .. start)
    projects.MAX_FILES = 2
    spec.equal(calls.agent():run("rm a"), { "not covered: the project has over 2 files" })
    spec.equal(vim.uv.fs_stat(MIRRORS), nil)
  end)
end

spec.it("falls back on its own folder in a repository of too many files, under that one's rules", function()
  calls.project("git init -q; mkdir sub; echo '*.log' > .gitignore; touch a b c sub/d; commit")
  projects.MAX_FILES = 3
  spec.equal(calls.agent("sub"):run("rm sub/d; touch sub/e sub/f.log"), { "removed d", "created e" })
end)

spec.it("tries a project that was too large again with the next prompt", function()
  calls.project("head -c 3000000 /dev/zero > big")
  mirrors.MAX_BYTES = 2 * 2 ^ 20
  local agent = calls.agent()
  spec.equal(agent:run("echo big > .gitignore"), { "not covered: the project has over 2 MB" })
  capture.prepare(agent.workspace)
  spec.equal(agent:run("touch a"), { "created a" })
end)

spec.it("names a large file whenever it changes, and takes the others", function()
  calls.project("dd of=big bs=1 seek=17000000 count=0 2>/dev/null; echo a > a")
  local agent = calls.agent()
  local large = "not covered: big is larger than 16 MB"
  spec.equal(agent:run("echo b > a"), { "changed a" })
  spec.equal(agent:run("echo x >> big; echo c > a"), { "changed a", large })
  spec.equal(agent:run("echo small > big"), { large })
  spec.equal(agent:run("echo other > big"), { "changed big" })
end)

spec.it("takes the changed files of a call that makes too many new ones", function()
  calls.project("echo a > a")
  findings.MAX_FILES = 2
  local said = calls.agent():run("echo b > a; touch b c")
  spec.equal(said, { "changed a", "not covered: 2 new files, past the limit of 2 files or 64 MB" })
end)

spec.it("lets no rebuilt program push the earlier changes out of the record", function()
  calls.project("echo a > a")
  store.MAX_BYTES = 2 ^ 20
  local agent = calls.agent()
  local build = "head -c 300000 /dev/urandom > program"
  spec.equal(agent:run("echo b > a; " .. build), { "changed a", "created program" })
  spec.equal(agent:run(build), { "not covered: the record of changes has no room for program" })
  calls.shell("rm program")
  spec.equal(agent:rewind(), {})
  spec.equal(files.read("a"), "a\n")
end)

spec.it("records what has changed, and not the project", function()
  calls.project("seq 20000 > a; seq 20000 > b")
  local agent = calls.agent()
  agent:run("true")
  spec.equal(store.size(agent.workspace.store), 0)
  agent:run("echo x >> a")
  local first = store.size(agent.workspace.store)
  agent:run("echo y >> a")
  spec.truthy(first < 1.5 * #files.read("a") and store.size(agent.workspace.store) < first + 500)
end)

spec.it("says so without git", function()
  calls.project(":")
  local agent = calls.agent()
  vim.env.PATH = "/nowhere"
  spec.equal(agent:finish(agent:begin()), { "not covered: git could not be run" })
end)

spec.it("lets a command go on before a slow first copy is ready", function()
  calls.project(":")
  capture.COMMAND_WAITS_MS = 0
  local agent = calls.agent()
  spec.equal(agent:run("touch a"), { "not covered: the first copy of the project was not ready" })
  background.wait_until_idle()
  spec.equal(agent:run("touch b"), { "created b" })
end)

spec.it("makes a new copy after one was damaged", function()
  calls.project("echo a > a")
  local agent = calls.agent()
  local said = agent:run(("rm -r %s/*/objects/??; echo b > a"):format(MIRRORS))
  spec.equal(said, { "not covered: the copy of the project is damaged" })
  spec.equal(agent:run("echo c > a"), { "changed a" })
end)

spec.it("keeps the copy private, and removes it with its last session or its killed editor", function()
  calls.project(":")
  local left = ("%s/%d-1-%s"):format(MIRRORS, calls.shell("echo $$"), vim.uv.os_gethostname())
  vim.fn.mkdir(left, "p")
  local first = calls.agent()
  local second = calls.agent()
  capture.prepare(first.workspace)
  first:run("true")
  second:run("true")
  local copies = vim.fn.glob(MIRRORS .. "/*", true, true)
  spec.equal(vim.tbl_map(vim.fn.getfperm, copies), { "rwx------" })
  capture.release(first.workspace)
  spec.equal(second:run("touch a"), { "created a" })
  spec.equal(vim.fn.glob(MIRRORS .. "/*", true, true), copies)
  capture.release(second.workspace)
  spec.wait_until(function()
    return not vim.uv.fs_stat(MIRRORS)
  end, "the copy's removal")
end)
