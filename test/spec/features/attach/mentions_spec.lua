local mentions = require("pivi.features.attach.mentions")
local random = require("support.random")
local spec = require("support.spec")
local text = require("pivi.base.text")

local function find(draft)
  local lines = text.lines(draft)
  return vim.tbl_map(function(mention)
    local within = 0 <= mention.start and mention.start < mention.stop and mention.stop <= #lines[mention.row + 1]
    spec.truthy(within, vim.inspect(mention) .. " is within its line")
    return { name = mention.name, first = mention.first, last = mention.last }
  end, mentions.find(lines))
end

local IN_NAMES = vim.list_extend(vim.fn.split([[aé🙂 /."'s\:7-@()%`*’。]], [[\zs]]), { ".png" })
local BEFORE = { "see ", "me@a.b ", "`x @y` ", "\n```\n@z\n```\n", "\n", "(", "**", "'", "@ ", "é " }
local AFTER = { " ", ", ", "). ", "?\n", "'s ", "’s ", "，请 ", "** ", "… " }

spec.it("finds the mentions that it wrote, amid prose", function()
  spec.for_all(function()
    local written = {}
    local draft = random.text(function(position)
      local name = random.text(IN_NAMES, 1, random.one_of({ 3, 12 }))
      local first = random.integer(0, 3)
      written[position] = first > 0 and { name = name, first = first, last = 12 } or { name = name }
      local range = first > 0 and (":%d-12"):format(first) or ""
      return random.one_of(BEFORE) .. mentions.write(name) .. range .. random.one_of(AFTER)
    end, 1, 4)
    return { draft = draft, written = written }
  end, function(input)
    spec.equal(find(input.draft), input.written)
  end)
end)

spec.it("reads a pasted path as a shell wrote it", function()
  spec.for_all(function()
    return "/" .. random.text({ "a", "é", "\226\128\175", " ", "/", ".", '"', "'", "\\", "(", "@" }, 1, 12) .. ".png"
  end, function(path)
    for _, quoted in ipairs({
      "'" .. path:gsub("'", [['\'']]) .. "'",
      '"' .. path:gsub('["\\]', "\\%0") .. '"',
      (path:gsub("[ '\"\\(@]", "\\%0")),
    }) do
      spec.equal(find("See " .. quoted .. ", please"), { { name = path } }, quoted)
    end
  end)
end)

spec.it("looks through any text without an error", function()
  local pieces = vim.split("@, @,\",',\\,`,```,\n, /,file:///,.png,:,9,-,\0,\255,%", ",")
  spec.for_all(function()
    return random.text(pieces, 0, 12)
  end, function(draft)
    mentions.unfinished(text.lines(draft))
    find(draft)
  end)
end)
