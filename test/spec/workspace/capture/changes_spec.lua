local calls = require("support.calls")
local files = require("support.files")
local random = require("support.random")
local spec = require("support.spec")

local FILES = [[
  printf 'one\ntwo\n' > a; printf 'b\n' > b; printf '\0\1\2' > binary; ln -s a link
  mkdir -p src/deep empty/inner; echo c > src/deep/c; chmod 700 src/deep; chmod 600 b
]]

-- Each command, with what its call is said to have done.
local KINDS = {
  ["sed -i s/two/2/ a"] = { "changed a" },
  ["cp -p a /tmp/$$; printf 'ONE\\ntwo\\n' > a; touch -r /tmp/$$ a; rm /tmp/$$"] = { "changed a" },
  ["touch a; cp a x; mv x a"] = {},
  ["chmod 640 a; chmod 700 b"] = { "changed a", "changed b" },
  ["chmod 444 a"] = { "changed a" },
  ["rm b"] = { "removed b" },
  ["mv a moved; echo more >> moved"] = { "removed a", "created moved" },
  ["mv src lib"] = { "created lib/deep/c", "removed src/deep/c" },
  ["rm -r src empty"] = { "removed src/deep/c" },
  ["rmdir empty/inner"] = {},
  ["mkdir -p new/er/empty; : > new/file"] = { "created new/file" },
  ["printf '\\0\\3' >> binary"] = { "changed binary" },
  ["ln -sfn src link; ln -s nowhere dangling"] = { "created dangling", "changed link" },
  ["rm link; echo file > link; ln -sf b a"] = { "changed a", "changed link" },
  ["rm a; mkdir a; echo inner > a/inner"] = { "changed a", "created a/inner" },
  ["rm -r src; echo file > src"] = { "changed src", "removed src/deep/c" },
  ["mv src real; ln -s real src"] = { "created real/deep/c", "changed src", "removed src/deep/c" },
  ["ln -f a b"] = { "changed b" },
  ["echo x > ' :odd*\n\"é\\'; echo y > -"] = { 'created  :odd*\n"é\\', "created -" },
}

for _, kind in ipairs({ "a repository", "a plain folder" }) do
  spec.it("finds and takes back every kind of change in " .. kind, function()
    calls.project(FILES .. (kind == "a repository" and "git init -q; commit; echo uncommitted >> a" or ""))
    local before = calls.tree()
    local git = kind == "a repository" and calls.tree(".git", true)
    for command, expected in vim.spairs(KINDS) do
      local agent = calls.agent()
      spec.equal(agent:run(command), expected, command)
      spec.equal(agent:rewind(), {}, command)
      spec.equal(calls.tree(), before, command)
    end
    spec.equal(git and calls.tree(".git", true), git, "the user's .git")
  end)
end

spec.it("takes back any row of commands", function()
  calls.project(FILES)
  local before = calls.tree()
  local commands = vim.tbl_keys(KINDS)
  table.sort(commands)
  math.randomseed(1)
  for _ = 1, 6 do
    local agent = calls.agent()
    local row = random.list(commands, 5, 5)
    for _, command in ipairs(row) do
      -- A folder's mode is not captured, and these would close it to all but root.
      local guard = command:find("^chmod") and "test ! -d a && " or ""
      agent:run(("(%s{ %s; }) 2>/dev/null || true"):format(guard, command))
    end
    spec.equal(agent:rewind(), {}, table.concat(row, "\n"))
    spec.equal(calls.tree(), before, table.concat(row, "\n"))
  end
end)

spec.it("holds a file's own bytes, whatever git would make of them, and runs nothing of the repository's", function()
  calls.project([[
    git init -q; git config filter.shout.clean 'tr a-z A-Z'; git config --global core.autocrlf true
    printf '* text=auto ident\n*.big filter=shout\n' > .gitattributes
    printf 'one\r\n$Id: x $\r\n' > crlf; echo quiet > a.big; commit 2>/dev/null
    git config --global filter.shout.clean 'touch ../ran; cat'; git config core.fsmonitor 'touch ../ran'
  ]])
  local before = calls.tree()
  local agent = calls.agent()
  local said = agent:run("echo new > crlf; echo new > a.big; rm -rf .git")
  spec.equal(said, { "changed a.big", "changed crlf", "not covered: .git was removed or moved" })
  spec.equal(agent:rewind(), {})
  before[".git"] = nil
  spec.equal(calls.tree(), before)
  spec.equal(vim.uv.fs_stat("../ran"), nil)
end)

spec.it("follows nested repositories, also a new one, and what they track against the outer rules", function()
  calls.project([[
    git init -q; echo '*.log' > .gitignore; commit
    mkdir inner; cd inner; git init -q; echo a > a; echo t > tracked.log; echo 'out' > .gitignore; commit
  ]])
  local git = calls.tree("inner/.git", true)
  local agent = calls.agent()
  spec.equal(
    agent:run("cd inner; echo b > a; echo b > tracked.log; echo n > new; echo o > out"),
    { "changed inner/a", "created inner/new", "changed inner/tracked.log" }
  )
  spec.equal(agent:run("git init -q src/fresh; echo f > src/fresh/f"), { "created src/fresh/f" })
  spec.equal(agent:run("mkdir inner/deep; touch inner/deep/d inner/deep/out"), { "created inner/deep/d" })
  spec.equal(agent:rewind(), {})
  spec.equal({ files.read("inner/a"), files.read("inner/tracked.log") }, { "a\n", "t\n" })
  spec.equal(calls.tree("inner/.git", true), git)
end)

spec.it("takes a whole repository for the project, unless it ignores the folder", function()
  calls.project("git init -q; mkdir sub scratch; echo scratch > .gitignore; echo a > a; echo b > sub/b; commit")
  spec.equal(
    calls.agent("sub"):run("echo x > a; echo x > sub/b"),
    { "changed " .. vim.fn.getcwd() .. "/a", "changed b" }
  )
  spec.equal(calls.agent("scratch"):run("echo y > a; echo y > scratch/c"), { "created c" })
end)

spec.describe("what git ignores", function()
  local IGNORING = [[
    git init -q; printf '.env\nbuild/\n' > .gitignore; echo local >> .git/info/exclude
    mkdir -p ../.config/git build; echo global > ../mine; git config --global core.excludesFile '~/mine'
    echo secret > .env; echo kept > build/kept; git add -f build/kept; commit
  ]]

  for name, command in
    vim.spairs({
      [".env"] = "sed -i s/secret/other/ .env; git add -f .env",
      ["local"] = ": > .git/info/exclude; sed -i s/secret/other/ local",
      global = ": > ../mine; sed -i s/secret/other/ global",
    })
  do
    spec.it("is not taken for new when git stops ignoring " .. name, function()
      calls.project(IGNORING .. "echo secret > " .. name)
      local agent = calls.agent()
      calls.let_files_age()
      spec.equal(
        agent:run(command),
        { ("not covered: %s may have been there before, where git ignored it"):format(name) }
      )
      spec.equal(agent:rewind(), {})
      spec.equal(files.read(name), "other\n")
    end)
  end

  spec.it("is left out, unless it is tracked or an edit tool has touched it", function()
    calls.project(IGNORING)
    local agent = calls.agent()
    spec.equal(
      agent:run("for f in .env build/new build/kept local global; do echo x >> $f; done"),
      { "changed build/kept" }
    )
    spec.equal(agent:run("echo y >> .env", { edited = { vim.fn.getcwd() .. "/.env" } }), { "changed .env" })
    calls.let_files_age()
    spec.equal(agent:run("git add -f build/new"), {})
    spec.equal(agent:run("echo y >> build/new"), { "changed build/new" })
  end)

  spec.it("is not taken for new when the rules go", function()
    calls.project(IGNORING)
    local agent = calls.agent()
    local doubt = "not covered: .env may have been there before, where git ignored it"
    calls.let_files_age()
    local said = agent:run("rm .gitignore; sed -i s/secret/other/ .env; : > new")
    spec.equal(said, { "removed .gitignore", "created new", doubt })
    spec.equal(agent:rewind(), {})
    spec.equal(files.read(".env"), "other\n")
  end)

  spec.it("is let go when new rules come", function()
    calls.project("git init -q; echo a > tracked.key; commit; echo a > loose.key")
    local agent = calls.agent()
    spec.equal(agent:run("echo '*.key' > .gitignore"), { "created .gitignore" })
    spec.equal(agent:run("echo b | tee tracked.key > loose.key"), { "changed tracked.key" })
  end)

  spec.it("stays where a command has moved it, since that is its only copy", function()
    calls.project(IGNORING)
    local agent = calls.agent()
    calls.let_files_age()
    spec.equal(agent:run("mv .env env"), { "not covered: env came from outside of what is captured" })
    spec.equal(agent:rewind(), {})
    spec.equal(files.read("env"), "secret\n")
  end)

  for command, name in vim.spairs({ ["gzip .env"] = ".env.gz", ["mv .env env; sed -i s/c/k/ env"] = "env" }) do
    spec.it("stays in the form that a command has given it: " .. command, function()
      calls.project(IGNORING)
      local agent = calls.agent()
      local doubt = ("not covered: %s may be all that is left of .env, which git ignored"):format(name)
      spec.equal(agent:run(command .. "; : > other"), { "created other", doubt })
      local content = files.read(name)
      spec.equal(agent:rewind(), {})
      spec.equal({ files.read(name), vim.fn.filereadable("other") }, { content, 0 })
    end)
  end

  spec.it("is known from the next prompt on, and casts no doubt on later calls", function()
    calls.project(IGNORING .. "\necho '*.log' >> .gitignore")
    local agent = calls.agent()
    spec.equal(agent:run("rm .env"), {})
    spec.equal(agent:run(": > env"), { "created env" })
    calls.shell("echo line > users.log")
    require("pivi.workspace.capture").prepare(agent.workspace)
    spec.equal(
      agent:run("gzip users.log"),
      { "not covered: users.log.gz may be all that is left of users.log, which git ignored" }
    )
  end)

  spec.it("casts no doubt once an edit tool has touched it", function()
    calls.project(IGNORING)
    local agent = calls.agent()
    spec.equal(agent:run(":"), {})
    spec.equal(agent:run("echo y >> .env", { edited = { vim.fn.getcwd() .. "/.env" } }), { "changed .env" })
    spec.equal(agent:run("gzip .env"), { "removed .env", "created .env.gz" })
  end)
end)

spec.it("leaves out Pi's sessions and Neovim's own files", function()
  calls.project(":")
  local command = "touch .a.swp .a.un~ 2026-01-02T03-04-05-678Z_id.jsonl data.jsonl"
  spec.equal(calls.agent():run(command), { "created data.jsonl" })
end)

for kind, setup in
  vim.spairs({
    sparse = "git sparse-checkout set --sparse-index x",
    split = "git update-index --split-index",
  })
do
  spec.it(("reads a %s index, and writes nothing to its repository"):format(kind), function()
    calls.project(([[
      git init -q; mkdir x y; echo '*.log' > .gitignore; touch x/a x/t.log y/b; git add -f x/t.log; commit
      %s; touch x/new; git add x/new
    ]]):format(setup))
    local git = calls.tree(".git", true)
    spec.equal(calls.agent("x"):run("echo x | tee x/a > x/t.log"), { "changed a", "changed t.log" })
    spec.equal(calls.tree(".git", true), git)
  end)
end

spec.it("does not take a folder that is closed for removed, nor its files for new once it opens", function()
  calls.project("mkdir open shut; touch open/a; echo 1 > shut/b; chmod 000 shut")
  local agent = calls.agent()
  local is_root = vim.uv.getuid() == 0
  spec.equal(agent:run("chmod 000 open"), {})
  local said = agent:run("chmod 755 open shut; sed -i s/1/2/ shut/b")
  spec.equal(said, { is_root and "changed shut/b" or "not covered: shut/b is in a folder that could not be read" })
end)
