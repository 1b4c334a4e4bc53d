local calls = require("support.calls")
local files = require("support.files")
local put = require("pivi.workspace.put")
local scheduler = require("pivi.base.scheduler")
local spec = require("support.spec")

local TEXT = "one\ntwo\nthree\nfour\nfive\n"

local said = {}

local function rest()
  spec.wait_until(function()
    return not scheduler.busy()
  end, "the buffers to follow")
end

local function open(setup)
  calls.project("mkdir src; printf '" .. TEXT .. "' > src/a.txt; " .. (setup or ""))
  vim.notify = function(message)
    said[#said + 1] = message
  end
  vim.o.columns = 200
  vim.cmd.edit("src/a.txt")
  return calls.agent()
end

local function run(agent, command)
  agent:run(command)
  rest()
end

local function type_keys(keys)
  vim.cmd.normal({ vim.keycode(keys), bang = true })
  vim.cmd("let &l:undolevels = &l:undolevels")
end

local function names()
  return vim.tbl_map(function(buf)
    return vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buf), ":.")
  end, vim.api.nvim_list_bufs())
end

local function shown()
  return table.concat(vim.fn.getline(1, "$"), "\n") .. "\n"
end

for _, is_saved in ipairs({ true, false }) do
  spec.it("keeps windows, marks and undo of a buffer that is " .. (is_saved and "saved" or "unsaved"), function()
    local agent = open()
    type_keys("Onew<Esc>")
    type_keys("4GmamB5G")
    local mark = vim.api.nvim_buf_set_extmark(0, vim.api.nvim_create_namespace("own"), 2, 1, {})
    vim.cmd(is_saved and "silent write" or "")
    vim.cmd("split | 2")
    run(agent, "mv src/a.txt b.txt")
    spec.equal({ names(), vim.fn.bufname() }, { { "b.txt" }, "b.txt" })
    spec.equal(vim.bo.modified, not is_saved)
    spec.equal({ vim.fn.line("."), vim.fn.line(".", vim.fn.win_getid(2)) }, { 2, 5 })
    spec.equal({ vim.fn.line("'a"), vim.fn.line("'B") }, { 4, 4 })
    spec.equal(vim.api.nvim_buf_get_extmark_by_id(0, vim.api.nvim_create_namespace("own"), mark, {}), { 2, 1 })
    vim.cmd("silent write")
    spec.equal(files.read("b.txt"), "new\n" .. TEXT)
    vim.cmd("silent undo")
    spec.equal(shown(), TEXT)
  end)
end

spec.it("keeps unsaved text and its format with no undo", function()
  local agent = open()
  vim.cmd("setlocal undolevels=-1 fileformat=dos")
  type_keys("Onew<Esc>")
  run(agent, "mv src/a.txt b.txt")
  vim.cmd("silent write")
  spec.equal(files.read("b.txt"), (("new\n" .. TEXT):gsub("\n", "\r\n")))
end)

spec.it("takes any name as text", function()
  local agent = open()
  local name = "~%#|echo 'x' $HOME*\n.txt"
  local call = agent:begin()
  assert(os.rename("src/a.txt", name))
  agent:finish(call)
  spec.equal(names(), { name })
  spec.equal(shown(), TEXT)
end)

spec.it("follows a change of case where Neovim ignores that", function()
  local agent = open()
  vim.o.fileignorecase = true
  run(agent, "mv src/a.txt src/A.txt")
  spec.equal(names(), { "src/A.txt" })
end)

spec.it("gives the new name's filetype, but keeps one that the user chose", function()
  local agent = open()
  vim.cmd("filetype on | setlocal filetype=rst")
  run(agent, "mv src/a.txt b.txt")
  spec.equal(vim.bo.filetype, "rst")
  run(agent, "mv b.txt b.py")
  spec.equal(vim.bo.filetype, "python")
  run(agent, "mv b.py b")
  spec.equal(vim.bo.filetype, "")
end)

spec.it("renames a buffer that is only listed", function()
  local agent = open("echo closed > src/c.txt")
  vim.cmd.badd("src/c.txt")
  run(agent, "mv src lib")
  spec.equal(names(), { "lib/a.txt", "lib/c.txt" })
  spec.equal(vim.api.nvim_buf_is_loaded(2), false)
  spec.equal(said, { "pivi: 2 open files moved, and their buffers follow" })
  vim.cmd("buffer 2 | silent write")
  spec.equal(files.read("lib/c.txt"), "closed\n")
end)

spec.it("follows the current folder's own move under 'autochdir'", function()
  local agent = open()
  local root = vim.fn.getcwd()
  vim.o.autochdir = true
  vim.cmd("split ../other.txt | wincmd p")
  run(agent, ("cd '%s'; mv src lib"):format(root))
  spec.equal({ vim.api.nvim_buf_get_name(0), shown() }, { root .. "/lib/a.txt", TEXT })
end)

spec.it("follows a file that git ignores", function()
  local agent = open("git init -q; echo '*.txt' > .gitignore")
  run(agent, "mv src/a.txt b.txt")
  spec.equal(names(), { "b.txt" })
end)

spec.it("keeps unsaved text on a line that the move has changed too, and says so", function()
  local agent = open()
  type_keys("Amine<Esc>")
  run(agent, "mv src/a.txt b.txt; sed -i s/one/ONE/ b.txt")
  spec.equal({ names(), vim.fn.getline(1), vim.b.pivi_behind }, { { "b.txt" }, "onemine", true })
  spec.equal(said, { "pivi: src/a.txt is now b.txt, and changed; your unsaved text is kept" })
end)

spec.it("takes the windows of a file that it was moved over, and goes back with a rewind", function()
  local agent = open("echo other > b.txt")
  vim.cmd("split b.txt | setlocal winfixbuf")
  run(agent, "mv src/a.txt b.txt")
  spec.equal({ names(), #vim.fn.win_findbuf(1) }, { { "b.txt" }, 2 })
  spec.equal(agent:rewind(), {})
  spec.equal({ names(), shown(), files.read("b.txt") }, { { "src/a.txt" }, TEXT, "other\n" })
end)

spec.it("leaves both buffers if that file has unsaved text", function()
  local agent = open("echo other > b.txt")
  vim.cmd("split b.txt")
  type_keys("Amine<Esc>")
  run(agent, "mv src/a.txt b.txt")
  spec.equal({ names(), shown() }, { { "src/a.txt", "b.txt" }, "othermine\n" })
  spec.contains(table.concat(said), "which has unsaved text; both are kept")
end)

spec.it("goes back with unsaved text, and without the edit that came with the move", function()
  local agent = open()
  run(agent, "mv src lib; sed -i s/five/FIVE/ lib/a.txt")
  type_keys("Amine<Esc>")
  spec.equal(agent:rewind(), {})
  spec.equal({ names(), files.read("src/a.txt"), vim.bo.modified }, { { "src/a.txt" }, TEXT, true })
  vim.cmd("silent write")
  spec.equal(files.read("src/a.txt"), (TEXT:gsub("one", "onemine")))
end)

spec.it("loses nothing when the way back fails part-way", function()
  local agent = open()
  run(agent, "mv src/a.txt b.txt")
  type_keys("Amine<Esc>")
  local apply = put.apply
  put.apply = function(change)
    return change.to and change.path:find("a.txt$") and "could not be made" or apply(change)
  end
  spec.equal(agent:rewind(), { "src/a.txt could not be made", {} })
  spec.equal({ names(), vim.fn.getline(1), files.read("b.txt") }, { { "b.txt" }, "onemine", TEXT })
end)

spec.it("tells of a removed file once", function()
  local agent = open()
  run(agent, "rm src/a.txt; echo another > b.txt")
  run(agent, "true")
  spec.equal({ names(), shown() }, { { "src/a.txt" }, TEXT })
  spec.equal(said, { "pivi: src/a.txt was removed; its buffer keeps the text" })
end)
