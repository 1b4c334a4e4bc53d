local compiled = require("pivi.base.compiled")
local files = require("support.files")
local spec = require("support.spec")

local function write_module(path, source)
  vim.fn.mkdir(vim.fs.dirname("lua/pivi/" .. path), "p")
  files.write("lua/pivi/" .. path, source)
end

---What a new editor gets for a module, and how many files it parsed for that.
local function load_anew(name, cache)
  local parsed = 0
  local function counted(path)
    parsed = parsed + 1
    return loadfile(path)
  end
  setfenv(compiled.open, setmetatable({ loadfile = counted }, { __index = getfenv(1) }))
  local search, save = compiled.open(cache or "cache/compiled", "lua/")
  local chunk = search(name)
  save()
  return { chunk and chunk(), parsed }
end

spec.it("parses a module once, and keeps its name and lines for errors", function()
  write_module("a/init.lua", "\nreturn select(2, pcall(error, 'here', 2))")
  spec.equal(load_anew("pivi.a"), { "lua/pivi/a/init.lua:2: here", 1 })
  spec.equal(load_anew("pivi.a"), { "lua/pivi/a/init.lua:2: here", 0 })
  spec.equal(vim.fn.getfperm("cache"), "rwx------")
end)

spec.it("parses a file again that was replaced by one of the same size and age", function()
  write_module("a.lua", "return 1")
  write_module("next.lua", "return 2")
  vim.uv.fs_utime("lua/pivi/a.lua", 1, 1)
  vim.uv.fs_utime("lua/pivi/next.lua", 1, 1)
  load_anew("pivi.a")
  vim.uv.fs_rename("lua/pivi/next.lua", "lua/pivi/a.lua")
  spec.equal(load_anew("pivi.a"), { 2, 1 })
end)

spec.it("leaves others' modules, a removed one and a broken one to Neovim", function()
  write_module("a.lua", "return 1")
  files.write("lua/other.lua", "return 1")
  load_anew("pivi.a")
  spec.equal(load_anew("other"), { nil, 0 })
  write_module("a.lua", "return (((")
  spec.equal(load_anew("pivi.a"), { nil, 1 })
  os.remove("lua/pivi/a.lua")
  spec.equal(load_anew("pivi.a"), { nil, 0 })
end)

spec.it("mends a cache that is cut short, or is another interpreter's", function()
  write_module("a.lua", "return 1")
  load_anew("pivi.a")
  local whole = files.read("cache/compiled")
  local foreign = vim.mpack.encode(vim.tbl_extend("force", vim.mpack.decode(whole), { format = "1 Lua 5.0" }))
  for _, content in ipairs({ "", whole:sub(1, -9), ("\0"):rep(#whole), foreign }) do
    files.write("cache/compiled", content)
    spec.equal(load_anew("pivi.a"), { 1, 1 })
    spec.equal(load_anew("pivi.a"), { 1, 0 })
  end
end)

spec.it("loads where no cache can be written", function()
  write_module("a.lua", "return 1")
  files.write("file", "")
  spec.equal(load_anew("pivi.a", "file/compiled"), { 1, 1 })
end)
