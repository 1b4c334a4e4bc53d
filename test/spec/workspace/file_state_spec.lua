local encoding = require("pivi.workspace.encoding")
local file_states = require("pivi.workspace.file_state")
local files = require("support.files")
local random = require("support.random")
local spec = require("support.spec")
local states = require("support.states")

spec.it("decodes bytes only to a text that encodes back to them", function()
  local texts = 0
  spec.for_all(function()
    return random.list(states.any_bytes, 10, 10)
  end, function(list)
    for _, bytes in ipairs(list) do
      local content = file_states.decode(bytes)
      if content then
        texts = texts + 1
        spec.equal(encoding.encode(content.text, content.format), bytes)
        spec.truthy(not content.text:find("%z"), "a text has no NUL")
      else
        spec.truthy(bytes:find("%z") or bytes:find("^[\254\255]"), vim.inspect(bytes) .. " is text")
      end
    end
  end)
  spec.truthy(texts > 0)
end)

spec.it("gives the same text in every format", function()
  spec.for_all(function()
    local text = random.text({ "a", "é", "\n" }, 0, 8) .. "\n"
    return { text = text, bytes = states.any_encoder()((text:gsub("é", "\233"))) }
  end, function(case)
    spec.equal(file_states.decode(case.bytes).text, case.text)
  end)
end)

spec.it("leaves the CRs in a text with line ends of two kinds", function()
  local plain = { fileformat = "unix", fileencoding = "utf-8", bomb = false }
  spec.equal(file_states.decode("a\r\nb\n"), { text = "a\r\nb\n", format = plain })
end)

spec.it("reads a file, a link and a folder, and follows no link", function()
  files.write("file", "\0a")
  assert(vim.uv.fs_mkdir("folder", 0))
  assert(vim.uv.fs_chmod("folder", tonumber("750", 8)))
  assert(vim.uv.fs_chmod("file", tonumber("751", 8)))
  assert(vim.uv.fs_symlink("file", "link"))
  spec.equal({ file_states.read("file") }, { states.file("\0a", 751) })
  spec.equal({ file_states.read("folder") }, { states.folder(750) })
  spec.equal({ file_states.read("link") }, { states.link("file") })
  spec.equal({ file_states.read("missing") }, {})
  spec.equal({ file_states.read("file/below") }, {})
  spec.equal(file_states.content(states.link("file")), nil)
end)
