local conversations = require("pivi.session.conversation")
local entries = require("pivi.session.conversation.entries")
local places = require("pivi.ui.places")
local random = require("support.random")
local resolve = require("pivi.ui.places.resolve")
local spec = require("support.spec")

local NAMES = { "count.go", "src/main.rs", "my notes.txt", "app/(auth)/[id].tsx", "größe/日本.py", "__init__.py" }
vim.list_extend(NAMES, { "a%b#c|d*.txt", "$HOME`x`.sh", "Makefile", "@types/g.d.ts" })

-- With the column that each gives.
local FORMS = {
  { "NAME:12" },
  { "NAME:12:3", 3 },
  { "NAME:12-20" },
  { "NAME(12,3)", 3 },
  { 'File "NAME", line 12' },
  { "at f (ROOT/NAME:12:3)", 3 },
  { "--> NAME:12:3", 3 },
  { "./NAME:12" },
  { "NAME#L12" },
  { "NAME#L12-L20" },
  { "`NAME` line 12" },
  { "**NAME**:12" },
  { "NAME: line 12" },
  { "[here](<NAME#L12>)" },
  { "[x:12](ENCODED)" },
  { "file://ROOT/ENCODED:12:3", 3 },
}
local AROUND =
  { "%s", "`%s`", "**%s**", "_%s_", "(%s)", "[%s]", "%s.", "%s: no", "“%s”", "见%s。", "|%s|", "%s, " }

local function make(names)
  for _, name in ipairs(names) do
    vim.fn.mkdir(vim.fs.dirname(name), "p")
    assert(io.open(name, "w")):close()
  end
  return assert(vim.uv.cwd())
end

local function no_pause() end

local function scope_of(list)
  local conversation = conversations.new()
  for _, entry in ipairs(list) do
    conversation:append(entry)
  end
  return resolve.scope(conversation, conversation.last, assert(vim.uv.cwd()))
end

-- The places in the last entry, as "path:line".
local function listed(list)
  local root = assert(vim.uv.cwd())
  local lines = vim.split(list[#list].text, "\n")
  return vim.tbl_map(function(place)
    return ("%s:%d"):format(place.path:sub(#root + 2), place.line)
  end, places.list(no_pause, scope_of(list), lines, places.finder(no_pause, root)))
end

local function command(words, output)
  local call = entries.call("id", "bash", { command = words })
  entries.answer_call(call, { content = output }, "failed")
  return call
end

local function answer(words)
  return { kind = "answer", text = words }
end

spec.it("gives the place at the cursor, in any form and among others", function()
  local root = make(NAMES)
  spec.for_all(function()
    return random.list(function()
      return { name = random.one_of(NAMES), form = random.one_of(FORMS), around = random.one_of(AROUND) }
    end, 1, 4)
  end, function(written)
    local line = ""
    for _, each in ipairs(written) do
      local encoded = each.name:gsub("[^%w/.]", function(byte)
        return ("%%%02X"):format(byte:byte())
      end)
      local words = each.form[1]:gsub("%u%u+", { NAME = each.name, ROOT = root, ENCODED = encoded })
      line = line .. "at 12:30 see "
      local placed = each.around:format(words)
      each.cursor = #line + placed:match("^.*()12") - 1
      line = line .. placed .. " "
    end
    for _, each in ipairs(written) do
      local on = places.at({ scope = scope_of({ answer(line) }), line = line, column = each.cursor }) or {}
      spec.equal({ on.paths, on.line, on.column }, { { root .. "/" .. each.name }, 12, each.form[2] }, line)
    end
  end)
end)

spec.it("takes any bytes, and finds only what exists", function()
  local root = make({ "a.go" })
  local pieces = { "a.go", ":", "1", "99999999999999999999", "0", "(", ")", "[", "](", " ", "\0", "\226", "#L", "%00" }
  vim.list_extend(pieces, { "file://", "/", "~", '"', "<", " line " })
  spec.for_all(function()
    return { line = random.text(pieces, 0, 14), column = random.integer(0, 20) }
  end, function(input)
    input.scope = scope_of({ command("cd " .. input.line, input.line) })
    local on, near = places.at(input, places.finder(no_pause, root))
    local named = on or near or { paths = { root .. "/a.go" } }
    spec.equal(named.paths, { root .. "/a.go" })
    spec.truthy((named.line or 1) >= 1 and (named.line or 1) < 2 ^ 31)
  end)
end)

spec.it("takes neither a URL nor another folder's file for a place", function()
  make({ "count.go", "example.com" })
  spec.equal(listed({ answer("http://example.com:80 [a](https://x.org/count.go#L3) lib/count.go:3 gone.go:1") }), {})
end)

spec.it("reads a name from the home folder", function()
  vim.env.HOME = make({ "dot/rc.lua" }) .. "/dot"
  spec.equal(listed({ answer("In ~/rc.lua:4.") }), { "dot/rc.lua:4" })
end)

spec.it("goes by the folder in which a command worked", function()
  make({ "a.c", "my lib/a.c", "my lib/deep/a.c" })
  spec.equal(listed({ command("make", "a.c:3: no") }), { "a.c:3" })
  spec.equal(listed({ command("cd 'my lib' && make", "a.c:3: no") }), { "my lib/a.c:3" })
  spec.equal(listed({ command("(cd my\\ lib; make -C deep)", "./a.c:3: no") }), { "my lib/deep/a.c:3" })
  spec.equal(listed({ command("make", "make[1]: Entering directory 'my lib'\na.c:3: no") }), { "my lib/a.c:3" })
end)

spec.it("goes by the package that go test names", function()
  make({ "a_test.go", "one/a_test.go", "two/a_test.go" })
  local output = "    a_test.go:5: no\nFAIL\nFAIL\tx.org/m/two\t0.1s\n    a_test.go:6: no\nFAIL\tx.org/m\t0.1s"
  spec.equal(listed({ command("go test ./...", output) }), { "two/a_test.go:5", "a_test.go:6" })
end)

spec.it("prefers the file that the session touched, and else gives each of that name", function()
  make({ "one/a.go", "two/deep/a.go", "node_modules/a.go", ".cache/a.go" })
  spec.equal(listed({ answer("a.go:2") }), { "one/a.go:2", "two/deep/a.go:2" })
  spec.equal(listed({ answer("deep/a.go:2") }), { "two/deep/a.go:2" })
  spec.equal(
    listed({ entries.call("id", "read", { path = "two/deep/a.go" }), answer("a.go:2") }),
    { "two/deep/a.go:2" }
  )
end)

spec.it("reads a name without Markdown's escapes", function()
  local root = make({ "count_test.go" })
  local named =
    places.at({ scope = scope_of({ entries.notice("warning", "") }), line = [[See count\_test.go:12]], column = 5 })
  spec.equal({ named.paths, named.line }, { { root .. "/count_test.go" }, 12 })
end)
