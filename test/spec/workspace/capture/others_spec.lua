-- What is done beside a call is not that call's doing.
local calls = require("support.calls")
local files = require("support.files")
local in_editor = require("pivi.workspace.capture.in_editor")
local spec = require("support.spec")

local function begin()
  calls.project("printf '1\\n2\\n3\\n4\\n5\\n' > a; echo b > b")
  vim.cmd.edit("a")
  local agent = calls.agent()
  return agent, agent:begin()
end

spec.it("leaves out what changes between two calls", function()
  local agent, call = begin()
  agent:finish(call)
  calls.shell("sed -i s/1/mine/ a; echo mine > c")
  spec.equal(agent:run("sed -i s/5/Pi/ a"), { "changed a" })
  spec.equal(agent:rewind(), {})
  spec.equal(files.read("a"), "mine\n2\n3\n4\n5\n")
end)

for what, save in
  vim.spairs({
    ["a save"] = "write",
    ["a save with a backup"] = "set backup backupdir=. | write",
    ["a save with no autocommand"] = "noautocmd write",
    ["such a save and more typing"] = "noautocmd write | call setline(2, 'more')",
    ["a save whose hook formats the file"] = "exe 'autocmd BufWritePost a call system(\"echo >> a\")' | write",
    ["such a save and then another"] = "noautocmd write | write",
    ["such a save of a buffer that is then closed"] = "noautocmd write | bdelete",
    ["such a save of a buffer that is then read again"] = "noautocmd write | edit",
    ["a save under another name"] = "write copy",
  })
do
  spec.it("leaves out " .. what, function()
    local agent, call = begin()
    vim.fn.setline(1, "mine")
    vim.cmd(save)
    calls.shell("echo Pi > b")
    spec.equal(agent:finish(call), { "changed b" })
  end)
end

for _, save in ipairs({ "write", "noautocmd write" }) do
  spec.it(("keeps a :%s between two changes to the same file"):format(save), function()
    local agent, call = begin()
    calls.shell("sed -i s/1/first/ a")
    vim.cmd("silent edit")
    vim.fn.setline(3, "mine")
    vim.cmd(save)
    calls.shell("sed -i s/5/second/ a")
    spec.equal(agent:finish(call), { "changed a" })
    spec.equal(agent:rewind(), {})
    spec.equal(files.read("a"), "1\n2\nmine\n4\n5\n")
  end)
end

spec.it("does not take a buffer that follows its file for a save", function()
  local agent, call = begin()
  calls.shell("echo longer > a")
  vim.cmd("silent noautocmd checktime " .. vim.fn.bufnr())
  vim.cmd.split("new")
  calls.shell("echo new > new")
  spec.equal(vim.fn.getbufline("a", 1), { "longer" })
  spec.equal(agent:finish(call), { "changed a", "created new" })
end)

spec.it("puts back the disk alone, under unsaved text that never had the change", function()
  local agent, call = begin()
  vim.fn.setline(1, "mine")
  calls.shell("sed -i s/5/Pi-5/ a")
  agent:finish(call)
  spec.equal(agent:rewind(), {})
  spec.equal({ files.read("a"), vim.fn.getline(1), vim.bo.modified }, { "1\n2\n3\n4\n5\n", "mine", true })
end)

spec.describe("calls side by side", function()
  spec.it("leaves out another session's command and its rewind", function()
    local agent, call = begin()
    local other = calls.agent()
    calls.shell("echo Pi > early")
    spec.equal(other:run("echo other > b"), { "changed b" })
    spec.equal(other:run("echo other > c"), { "created c" })
    spec.equal(other:rewind(), {})
    spec.equal(agent:finish(call), { "created early" })
  end)

  spec.it("says so where either session may have made a change", function()
    local agent, call = begin()
    local other = calls.agent()
    local second = other:begin("make")
    calls.shell("echo who > b")
    local doubt = "not covered: another session's call ran beside it, and either may have made a change"
    spec.equal(other:finish(second), { "changed b", doubt })
    spec.equal(agent:finish(call), { doubt })
  end)

  spec.it("gives a file to the call of an answer that names it, and none to an edit", function()
    local agent, first = begin()
    local second = agent:begin("touch named")
    local edit = agent:begin("", { isEdit = true })
    calls.shell("touch named other")
    spec.equal(agent:finish(edit), {})
    spec.equal(agent:finish(first), {})
    spec.equal(agent:finish(second), { "created named", "created other" })
  end)

  spec.it("knows a moved file, though a look has seen only its going", function()
    local agent, call = begin()
    local edit = agent:begin("", { isEdit = true })
    calls.let_files_age()
    calls.shell("mv b ../b")
    agent:finish(edit)
    calls.shell("mv ../b c")
    spec.equal(agent:finish(call), { "removed b", "created c" })
  end)

  spec.it("leaves out what changes while an edit waits for its review", function()
    calls.project("echo b > b")
    local agent = calls.agent()
    local edit = agent:begin("", { isEdit = true })
    in_editor.await_review(agent.workspace, edit)
    calls.shell("echo mine > b")
    spec.equal(agent:finish(edit), {})
  end)
end)

spec.describe("code that runs in the editor", function()
  for what, code in
    vim.spairs({
      ["leaves unsaved"] = "call setline(5, 'Pi')",
      ["saves"] = "call setline(5, 'Pi') | write",
      ["saves, and then changes again"] = "call setline(4, 'Pi') | write | call setline(5, 'Pi')",
    })
  do
    for _, typed in ipairs({ "1", "mine" }) do
      spec.it(("owns what it %s, with %s in the first line"):format(what, typed), function()
        local agent, call = begin()
        vim.cmd(typed == "mine" and "call setline(1, 'mine')" or "")
        in_editor.run(agent.workspace, call, function()
          vim.cmd(code)
        end)
        spec.equal(agent:finish(call), { "changed a" })
        spec.equal(agent:rewind(), {})
        spec.equal(vim.fn.getline(1, "$"), { typed, "2", "3", "4", "5" })
        spec.equal(files.read("a"), typed .. "\n2\n3\n4\n5\n")
      end)
    end
  end

  spec.it("does not own the user's text by saving it", function()
    local agent, call = begin()
    vim.fn.setline(1, "mine")
    in_editor.run(agent.workspace, call, vim.cmd.wall)
    spec.equal(agent:finish(call), {})
  end)
end)
