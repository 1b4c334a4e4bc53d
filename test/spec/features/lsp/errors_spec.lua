local spec = require("support.spec")
local errors = require("pivi.features.lsp.errors")
local events = require("pivi.session.events")
local late = require("pivi.features.lsp.late")

local PULL = "textDocument/diagnostic"

local session = { label = "test", child = {}, workspace = { root = vim.fn.getcwd() }, slots = {} }

function session:slot(create)
  self.slots[create] = self.slots[create] or create(self)
  return self.slots[create]
end

function session.is()
  return true
end

---A server that finds an error on each line with "rotten", and speaks only when it is told to.
local server = { questions = {} }

---@param buf integer
---@return lsp.Diagnostic[]
local function rot(buf)
  local found = {}
  for number, line in ipairs(vim.api.nvim_buf_get_lines(buf, 0, -1, true)) do
    local place = { line = number - 1, character = 0 }
    found[#found + 1] = line:find("rotten") and { range = { start = place, ["end"] = place }, message = "Rot" } or nil
  end
  return found
end

---@param buf integer
---@param diagnostics? lsp.Diagnostic[]
---@param version? integer
local function push(buf, diagnostics, version)
  local params = { uri = vim.uri_from_bufnr(buf), version = version, diagnostics = diagnostics or rot(buf) }
  server.notify("textDocument/publishDiagnostics", params)
end

---@param name string
---@param lines string[]
---@param capabilities? table
---@param server_name? string
---@return integer buf
local function open(name, lines, capabilities, server_name)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  local function cmd(dispatchers)
    server.notify = dispatchers.notification
    return {
      request = function(method, params, reply)
        if method == "initialize" then
          vim.schedule_wrap(reply)(
            nil,
            { capabilities = vim.tbl_extend("keep", capabilities or {}, { textDocumentSync = 1 }) }
          )
        elseif method == PULL and server.answers then
          vim.schedule_wrap(reply)(nil, { kind = "full", items = rot(vim.uri_to_bufnr(params.textDocument.uri)) })
        end
        server.questions[#server.questions + 1] = method == PULL and reply or nil
        return true, #server.questions + 1
      end,
      notify = function()
        return true
      end,
      is_closing = function() end,
      terminate = function() end,
    }
  end
  local id = assert(vim.lsp.start({ name = server_name or "checker", cmd = cmd, root_dir = session.workspace.root }))
  spec.wait_until(function()
    return vim.lsp.get_clients({ id = id, bufnr = 0 })[1]
  end, "the server's start")
  return vim.api.nvim_get_current_buf()
end

---@param operation function
---@param args table
---@return any
local function call(operation, args)
  local answer
  local function reply(result)
    answer = { result }
  end
  operation(args, { session = session, left_ms = math.huge, reply = reply, cancelled = function() end })
  spec.wait_until(function()
    return answer
  end, "an answer")
  return answer[1]
end

---@param buf integer
---@param line string
local function add(buf, line)
  vim.api.nvim_buf_set_lines(buf, -1, -1, true, { line })
end

---@param buf integer
---@param line string
---@param options? {aborted?: boolean, meanwhile?: fun()}
---@return string # what the result says
local function edit(buf, line, options)
  options = options or {}
  call(errors.watch, { call = line, paths = { vim.api.nvim_buf_get_name(buf) } })
  add(buf, line)
  vim.bo[buf].modified = false
  if options.meanwhile then
    options.meanwhile()
  end
  return call(errors.report, { call = line, changed = true, aborted = options.aborted }).text
end

local told = {}

---@return string|false # what the next request is told
local function request()
  local ids = {}
  for _, offered in ipairs(late.offer(session) or {}) do
    ids[#ids + 1] = not vim.list_contains(told, offered.id) and offered.id or nil
  end
  local news = call(late.tell, { ids = ids })
  vim.list_extend(told, news and news.ids or {})
  return news and news.text
end

---@param ms integer
local function deadline(ms)
  vim.g.pivi_lsp_timeout = ms
end

local function miss_the_deadline()
  deadline(1)
  local edited = vim.uv.hrtime()
  spec.wait_until(function()
    return vim.uv.hrtime() > edited + 2e6
  end, "the deadline")
end

deadline(120000)

spec.it("tells of a late error once, and not of an old one, though the server clears and repeats them", function()
  local buf = open("a.txt", { "rotten figs" })
  push(buf)
  spec.contains(edit(buf, "rotten plums"), "checker has not reported yet")
  push(buf)
  push(buf, {})
  spec.equal(request(), false)
  push(buf)
  spec.equal(request(), "1 new error after your change to a.txt:\na.txt:2:1: Rot [checker]")
  edit(buf, "limes")
  push(buf)
  spec.equal(request(), false)
end)

spec.it("tells of an error that a result has listed only if that result was aborted", function()
  local buf = open("a.txt", { "figs" })
  local function at_once()
    push(buf)
  end
  edit(buf, "limes")
  spec.contains(edit(buf, "rotten plums", { meanwhile = at_once }), "a.txt:3:1")
  spec.equal(request(), false)
  edit(buf, "rotten pears", { meanwhile = at_once, aborted = true })
  spec.equal(request(), "1 new error after your change to a.txt:\na.txt:4:1: Rot [checker]")
end)

spec.it("does not repeat what a call beside it has listed", function()
  local first, second = open("a.txt", { "figs" }), open("b.txt", { "figs" })
  call(errors.watch, { call = "beside", paths = { vim.api.nvim_buf_get_name(second) } })
  local function at_once()
    push(first)
  end
  spec.contains(edit(first, "rotten plums", { meanwhile = at_once }), "a.txt:2:1")
  add(second, "limes")
  call(errors.report, { call = "beside", changed = true })
  push(first)
  spec.equal(request(), false)
end)

for _, command in ipairs({ "edit!", "checktime" }) do
  spec.it(("takes no error for new that a server drops and repeats over :%s"):format(command), function()
    local buf = open("a.txt", { "rotten figs" })
    push(buf)
    vim.fn.writefile({ "rotten figs", "dates" }, "a.txt")
    vim.uv.fs_utime("a.txt", 1, 1)
    vim.cmd("silent " .. command)
    vim.lsp.buf_attach_client(buf, 1)
    push(buf, {})
    edit(buf, "rotten plums")
    push(buf)
    spec.equal(request(), "1 new error after your change to a.txt:\na.txt:3:1: Rot [checker]")
  end)
end

spec.it("parts the model's error from the user's when one answer has both", function()
  local buf = open("a.txt", { "figs" })
  edit(buf, "rotten plums")
  add(buf, "rotten of mine")
  push(buf)
  spec.equal(
    request(),
    "1 new error after your change to a.txt (or after another change, made since):\na.txt:2:1: Rot [checker]"
  )
end)

spec.it("takes an error on the model's line for the user's, if the user has typed and the deadline is over", function()
  local buf = open("a.txt", { "figs" })
  edit(buf, "rotten plums")
  miss_the_deadline()
  add(buf, "mine")
  push(buf)
  spec.equal(request(), false)
end)

spec.it("believes a server that names the model's version, whatever was typed since", function()
  local buf = open("a.txt", { "figs" })
  edit(buf, "rotten plums")
  local version = vim.lsp.util.buf_versions[buf]
  miss_the_deadline()
  add(buf, "mine")
  push(buf, nil, version)
  spec.equal(request(), "1 new error after your change to a.txt:\na.txt:2:1: Rot [checker]")
end)

spec.it("past the deadline, counts another file's error only while nobody else has changed a file", function()
  local buf, other, typed = open("a.txt", { "figs" }), open("b.txt", { "rotten", "rotten too" }), open("c.txt", { "" })
  edit(buf, "limes")
  miss_the_deadline()
  push(other, { rot(other)[1] })
  spec.equal(request(), "1 new error after your change to a.txt:\nb.txt:1:1: Rot [checker]")
  add(typed, "mine")
  push(other)
  spec.equal(request(), false)
end)

spec.it("leaves out the errors of a file that the user opens afterwards", function()
  edit(open("a.txt", { "figs" }), "limes")
  push(open("b.txt", { "rotten" }))
  spec.equal(request(), false)
end)

spec.it("waits for a server that says that a clean file is still clean, until it fails to", function()
  local buf = open("a.txt", { "figs" })
  edit(buf, "limes")
  push(buf)
  spec.contains(edit(buf, "dates"), "has not reported yet", "its first word may have been on the file's opening")
  push(buf)
  deadline(100)
  spec.contains(edit(buf, "plums"), "checker said nothing within 0.1 s.")
  deadline(120000)
  push(buf)
  spec.contains(edit(buf, "pears"), "has not reported yet")
end)

spec.it("does not wait for a server that only takes its errors back", function()
  local buf = open("a.txt", { "figs" })
  edit(buf, "rotten plums")
  push(buf)
  edit(buf, "limes")
  push(buf, {}, vim.lsp.util.buf_versions[buf])
  spec.contains(edit(buf, "dates"), "has not reported yet")
end)

spec.it("asks a server again that has missed the deadline, and tells of its answer once", function()
  local buf = open("a.txt", { "figs" }, { diagnosticProvider = vim.empty_dict() })
  local other = open("b.txt", { "figs" })
  deadline(50)
  spec.contains(edit(buf, "rotten plums"), "checker did not answer")
  table.remove(server.questions)(nil, { kind = "full", items = rot(buf) })
  spec.equal(request(), "1 new error after your change to a.txt:\na.txt:2:1: Rot [checker]")
  edit(other, "limes")
  spec.equal(request(), false)
end)

spec.it("tells of an error again that was told, mended and made anew", function()
  local buf = open("a.txt", { "figs" })
  edit(buf, "rotten plums")
  push(buf)
  spec.contains(request(), "a.txt:2:1")
  vim.api.nvim_buf_set_lines(buf, 1, 2, true, {})
  edit(buf, "limes")
  spec.equal(request(), false)
  push(buf)
  edit(buf, "rotten plums")
  push(buf)
  spec.equal(request(), "1 new error after your change to a.txt:\na.txt:3:1: Rot [checker]")
end)

spec.it("leaves out what a server that has started since says of other files", function()
  edit(open("a.txt", { "figs" }), "limes")
  open("b.txt", { "figs" }, nil, "newcomer")
  local place = { line = 0, character = 0 }
  push(vim.fn.bufadd("c.txt"), { { range = { start = place, ["end"] = place }, message = "Rot" } })
  spec.equal(request(), false)
end)

spec.it("says that an error may be older, if a file's first report comes in parts", function()
  local buf = open("a.txt", { "rotten figs" })
  vim.lsp.get_clients()[1].progress.pending.token = "Indexing"
  edit(buf, "limes")
  push(buf, {})
  push(buf)
  spec.contains(request(), "(or older")
end)

spec.it("says that another open file's error may be older, if the server was indexing", function()
  local buf, other = open("a.txt", { "figs" }), open("b.txt", { "rotten" })
  vim.lsp.get_clients()[1].progress.pending.token = "Indexing"
  edit(buf, "limes")
  push(other)
  spec.contains(request(), "(or older")
end)

spec.it("asks again about a pulled error that is still untold when the listening has ended", function()
  local buf = open("a.txt", { "figs" }, { diagnosticProvider = vim.empty_dict() })
  deadline(50)
  edit(buf, "rotten plums")
  table.remove(server.questions)(nil, { kind = "full", items = rot(buf) })
  events.emit("detached", session)
  vim.api.nvim_buf_set_lines(buf, 1, 2, true, { "fresh plums" })
  deadline(120000)
  server.answers = true
  spec.equal(request(), false)
end)
