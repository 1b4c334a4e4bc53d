local files = require("support.files")
local search = require("pivi.session.stored.search")
local spec = require("support.spec")

local function go_on() end

local function store(lines)
  files.write("s.jsonl", '{"type":"session","id":"s"}\n' .. table.concat(lines, "\n"))
end

local function message(role, content)
  return vim.json.encode({ type = "message", message = { role = role, content = content } })
end

local function finds(query)
  return search.has_all({ path = "s.jsonl", name = "Tide tables" }, search.words(query), go_on)
end

local function texts(messages)
  return vim.tbl_map(function(found)
    return found.text
  end, messages)
end

spec.it("finds what was said, however it is cased or escaped", function()
  store({
    message("user", 'Say "hi" to C:\\temp/x in İstanbul'),
    "<<<<<<< rubbish \0",
    message("assistant", { { type = "text", text = "ПРИВЕТ, Größe\0 ΟΔΟΣ 潮汐\nnext a->b" } }),
    '{"type":"message","message":{"role":"user","content":"\\u00c9t\\u00e9 \\u6d77"}}',
  })
  local queries = {
    '"HI"',
    "c:\\TEMP/x",
    "İstanbul",
    "привет",
    "GRÖßE",
    "οδος",
    "汐",
    "->",
    "été",
    "海",
    "tide next say",
  }
  for _, query in ipairs(queries) do
    spec.equal(finds(query), true, query)
  end
end)

spec.it("finds nothing that was not said", function()
  store({
    message(
      "user",
      { { type = "text", text = "one\ntwo" }, { type = "image", mimeType = "image/png", data = "QUJD" } }
    ),
    message("assistant", {
      { type = "thinking", thinking = "musing" },
      { type = "toolCall", name = "bash", arguments = { command = "argument" } },
    }),
    message("toolResult", "output"),
    '{"type":"message","message":{"role":"user","content":"cut off',
  })
  for _, query in ipairs({ "role", "QUJD", "png", "musing", "argument", "output", "ntwo", "o.e", "cut", "one three" }) do
    spec.equal(finds(query), false, query)
  end
end)

spec.it("reads across blocks, and lines that are longer than one", function()
  local filler = message("user", ("x"):rep(1000))
  store({ (filler .. "\n"):rep(300) .. message("user", ("y"):rep(300000) .. " ebb"), message("user", "flood") })
  spec.equal(finds("flood ebb"), true)
end)

spec.it("gives the messages with the most words first", function()
  store({
    message("user", "ebb"),
    message("user", "neither"),
    message("assistant", "ebb, flood"),
    message("user", "flood"),
  })
  spec.equal(texts(search.matches("s.jsonl", search.words("ebb flood"), 2, go_on)), { "ebb, flood", "ebb" })
end)

spec.it("gives the end of the last branch, and says if that is broken", function()
  local entry = '{"type":"message","id":"%s","parentId":"%s","message":{"role":"user","content":"%s"}}'
  local lines = { entry:format("a", "lost", "first"), entry:format("b", "a", "left"), entry:format("c", "a", "last") }
  files.write("s.jsonl", '{"type":"session","version":3,"id":"s"}\n' .. table.concat(lines, "\n"))
  local messages, problem = search.ending("s.jsonl", 8, go_on)
  spec.equal({ texts(messages), problem }, { { "first", "last" }, 'the parent "lost" of the entry "a" is missing' })
end)
