-- The steps of plugin.feature.
local steps = require("pivi-e2e.steps.v1")

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read("*a")
  file:close()
  return content
end

---Puts this sandbox in the place of the one that a text was written in.
---@param text string
---@return string
local function relocated(text)
  local old_root = "/tmp/pivi%-e2e%-%x+"
  return (
    text
      :gsub(old_root .. "/home/%.pi/agent/sessions/[^/]+", "<sessions>")
      :gsub(old_root .. "/sessions", "<sessions>")
      :gsub(old_root, "<root>")
      :gsub("<%l+>", { ["<sessions>"] = vim.env.PIVI_E2E_SESSIONS, ["<root>"] = vim.fs.dirname(vim.fn.getcwd()) })
  )
end

---@param project string
---@return string # the name of its folder of drafts
local function drafts_of(project)
  return vim.fn.sha256(vim.json.encode(project)):sub(1, 32)
end

---A draft is filed under its project's path, and counts the bytes of its session's file. Both change with the sandbox.
---@param path string
---@param content string
---@return string path
---@return string content
local function relocated_draft(path, content)
  local draft = vim.json.decode(content)
  assert(vim.fs.basename(vim.fs.dirname(path)) == drafts_of(draft.folder), path .. " is not filed under its project")
  if draft.heard then
    local heard = read("stored/sessions/" .. vim.fs.basename(draft.file)):sub(1, draft.heard.size)
    content = content:gsub('"size":%d+', '"size":' .. #relocated(heard))
  end
  return (path:gsub(drafts_of(draft.folder), drafts_of(vim.fn.getcwd()))), content
end

steps.action("the stored files are put in place", function()
  local homes = { sessions = vim.env.PIVI_E2E_SESSIONS, state = vim.fn.stdpath("state"), descriptors = ".." }
  for name, kind in vim.fs.dir("stored", { depth = 5 }) do
    if kind == "file" then
      local path = name:gsub("^%l+", homes)
      local content = read("stored/" .. name)
      if name:find("/drafts/") then
        path, content = relocated_draft(path, content)
      end
      -- Another process may have the id of a journal's Pi by now.
      content = name:find("/rewinds/") and content:gsub('"pid":', '"ended":') or content
      vim.fn.mkdir(vim.fs.dirname(path), "p")
      assert(vim.fn.writefile(vim.split(relocated(content), "\n"), path, "b") == 0, "cannot write " .. path)
    end
  end
  vim.fn.delete("stored", "rf")
end, "Moves the project's folder `stored` to where Pi and pivi keep such files.")

steps.list("the project and the stored files of {string}", {
  'the project is a copy of "testdata/<1>"',
  "the stored files are put in place",
})

steps.action("the record and the edited files are put in place", function()
  local id = vim.json.decode(vim.fn.readfile("session.jsonl")[1]).id
  local folder = vim.fn.stdpath("state") .. "/pivi/changes"
  local record = read("changes.jsonl"):gsub("/project", vim.fn.getcwd())
  vim.fn.mkdir(folder, "p")
  vim.fn.writefile(vim.split(record, "\n"), ("%s/%s.jsonl"):format(folder, vim.fn.sha256(id):sub(1, 32)), "b")
  vim.fn.writefile({ "one\r", "2\r" }, "dos.txt")
  vim.fn.writefile({ "tea" }, "latin.txt")
  vim.fn.writefile({ "a\r", "b\r" }, "new.txt")
end, "For the folder `line-ends`, which has only a session and its record.")

steps.list("the edits of {string}", {
  'Pi has the stored session "testdata/<1>/session.jsonl"',
  'the project is a copy of "testdata/<1>"',
  "the record and the edited files are put in place",
})

---@param name string
---@return table
local function descriptor(name)
  return vim.json.decode(read(("../%s.json"):format(name)))
end

steps.action("I restore the descriptor {string}", function(name)
  vim.g.restored = require("pivi").restore(descriptor(name))
end)

steps.check("the active session has all of the descriptor {string}", function(name)
  local now = require("pivi").descriptor() or {}
  local old = descriptor(name)
  -- An empty session has no file yet, and Pi names one by the time.
  old.file = not old.empty and old.file or nil
  return vim.deep_equal(vim.tbl_extend("force", now, old), now), "it has " .. vim.inspect(now)
end)

steps.check("the file {string} has the bytes {code}", function(path, literal)
  local content = read(path)
  return content == assert(loadstring("return '" .. literal .. "'"))(), "it has " .. vim.inspect(content)
end, "The bytes are written as in a Lua string.")
