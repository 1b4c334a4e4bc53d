-- test/formats opens records that releases wrote. These are the cases that those lack.
local advance = require("pivi.workspace.checkpoints.advance")
local change_record = require("pivi.workspace.checkpoints.change_record")
local checkpoints = require("pivi.workspace.checkpoints")
local files = require("support.files")
local spec = require("support.spec")
local states = require("support.states")
local stores = require("pivi.workspace.checkpoints.store")

local file = states.file

local function pause() end

local function digest(text)
  return vim.fn.sha256((text:gsub("%z", "\n"))):sub(1, 16)
end

---A record in which format 1 has an edit of a buffer's text, and format 2 perhaps a later step.
local function changes_of(before, after, later)
  local store = stores.new(function()
    return "s", false
  end)
  local line = { format = 1, call = "call", at = 1, path = vim.fn.getcwd() .. "/file", created = not before or nil }
  before = before or ""
  line.before = digest(before)
  line.after = digest(after)
  line.lead = { { 0, 0, before } }
  line.edit = { { 0, #before, after } }
  stores.append(store, vim.json.encode(line))
  if later then
    change_record.add_step(store, "call", line.path, later)
  end
  return change_record.read(store, pause).calls.call
end

local function rewound(changes, present)
  if present then
    files.write("file", present.bytes)
  end
  local planned = checkpoints.plan(changes, {}, pause)[1]
  assert(not planned.lost, "it is damaged")
  return assert(advance.steps(planned.steps, present))
end

spec.it("takes the format from the file as it is", function()
  spec.equal(rewound(changes_of("é\n", "é\nb\n"), file("\233\r\nb\r\n")), file("\233\r\n"))
end)

spec.it("reads a text with a NUL", function()
  spec.equal(rewound(changes_of("a\0\n", "b\0\n"), file("b\0\n")), file("a\0\n"))
end)

spec.it("takes the format from before a command converted the file", function()
  local step = { from = file("\233\r\nb\r\n", 644), to = file("é\nb\n", 644) }
  spec.equal(rewound(changes_of("é\n", "é\nb\n", step), step.to), file("\233\r\n", 644))
end)

spec.it("takes the format from before a command removed the file", function()
  local step = { from = file(states.utf16("\233\r\nb\r\n"), 755) }
  spec.equal(rewound(changes_of("é\n", "é\nb\n", step)), file(states.utf16("\233\r\n"), 755))
end)

spec.it("keeps an 8-bit encoding that the user's options name", function()
  vim.o.fileencodings = "utf-8,cp1251"
  local step = { from = file("\255\nb\n", 644), to = file("\255\nB\n", 644) }
  spec.equal(rewound(changes_of("ж\nb\n", "я\nb\n", step), step.to), file("\230\nb\n", 644))
end)

spec.it("does not encode a file's own bytes again", function()
  local step = { from = file("é\233\nb\n", 644) }
  spec.equal(rewound(changes_of("é\233\n", "é\233\nb\n", step)), file("é\233\n", 644))
end)

spec.it("makes a file again as it was when a rewind removed it", function()
  local left = file("a\r\n", 750)
  local created = changes_of(nil, "a\n", { from = left })[1]
  spec.equal(advance.steps(checkpoints.plan({}, { created }, pause)[1].steps), left)
end)
