local encoding = require("pivi.workspace.encoding")
local random = require("support.random")
local spec = require("support.spec")

local WIDE = { "utf-16", "utf-16le", "ucs-2", "ucs-2le", "ucs-4", "ucs-4le" }

spec.it("outlives any bytes in any encoding", function()
  spec.for_all(function()
    return random.text({ "\0", "\0", "a", "\216", "\220", "\223", "\255", "\17" }, 0, 12)
  end, function(bytes)
    for _, name in ipairs(WIDE) do
      spec.equal(type(encoding.to_utf8(bytes, name)), "string")
    end
    spec.equal(encoding.is_utf8(bytes), not bytes:find("[\128-\255]"))
  end)
end)

spec.it("converts what is whole", function()
  for _, name in ipairs(WIDE) do
    local content = name:find("^ucs%-2") and "aé\n" or "aé😀\n"
    local bytes = encoding.encode(content, { fileformat = "unix", fileencoding = name, bomb = false })
    spec.truthy(#bytes > #content, name)
    spec.equal(encoding.to_utf8(bytes, name), content, name)
  end
end)
