-- Works out every file's text after a rename, and changes nothing. The companion sends each down the edit path.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local listing = require("pivi.base.listing")
local model_text = require("pivi.workspace.model_text")
local patch = require("pivi.workspace.patch")
local places = require("pivi.features.lsp.places")
local save = require("pivi.workspace.save")
local servers = require("pivi.features.lsp.servers")
local symbols = require("pivi.features.lsp.symbol")
local tasks = require("pivi.features.lsp.task")
local text = require("pivi.base.text")
local text_edits = require("pivi.features.lsp.text_edits")

local M = {}

local METHOD = "textDocument/rename"
local MAX_FILES = 200

---@class pivi.RenameArgs: pivi.SymbolArgs
---@field newName string

---@class pivi.RenamedFile as the companion takes it
---@field path string
---@field name string
---@field text string as the model would read it
---@field old string the same
---@field version string
---@field count integer of its places
---@field places string[] those that there is room to list

---@class pivi.Proposal
---@field client vim.lsp.Client
---@field symbol pivi.Symbol
---@field edits table<string, lsp.TextEdit[]> for each path
---@field versions table<integer, string> of every buffer when the server was asked

---@param change lsp.WorkspaceEdit
---@return table<string, lsp.TextEdit[]>? edits for each path; nil if it does more than edit files
local function edits_by_path(change)
  local documents = change.documentChanges
  local edits = {}
  if type(documents) ~= "table" then
    documents = {}
    for uri, list in pairs(type(change.changes) == "table" and change.changes or {}) do
      documents[#documents + 1] = { textDocument = { uri = uri, version = 0 }, edits = list }
    end
  end
  for _, document in ipairs(documents) do
    local path = document.textDocument and places.path_of(document.textDocument.uri)
    if not path then
      return nil
    elseif #document.edits > 0 then
      edits[path] = vim.list_extend(edits[path] or {}, document.edits)
    end
  end
  return edits
end

---Asks one server after another, until one has something to rename.
---@async
---@param task pivi.LspTask
---@param clients vim.lsp.Client[]
---@param buf integer
---@param args pivi.RenameArgs
---@return pivi.Proposal?
---@return string? refusal
local function propose(task, clients, buf, args)
  local symbol, refusal = symbols.find(buf, args, task.cwd)
  if not symbol then
    return nil, refusal
  elseif symbol.among then
    return nil, ("%s is on that line %d times. Say which with `occurrence`."):format(args.symbol, symbol.among)
  end
  local versions = {}
  for _, loaded in ipairs(buffers.all()) do
    versions[loaded] = buffers.version(loaded)
  end
  local questions = vim.tbl_map(function(client)
    return {
      client = client,
      params = vim.tbl_extend("error", symbols.params(symbol, client), { newName = args.newName }),
    }
  end, clients)
  for _, question in ipairs(questions) do
    local answer = servers.ask(task, { question }, METHOD)[1]
    local edits = edits_by_path(answer.result or {})
    if not edits then
      return nil, answer.client.name .. " would also create, move or delete files, which this tool does not do."
    elseif vim.tbl_count(edits) > MAX_FILES then
      return nil, ("This would change %d files, and the most is %d."):format(vim.tbl_count(edits), MAX_FILES)
    elseif next(edits) then
      return { client = answer.client, symbol = symbol, edits = edits, versions = versions }
    end
    refusal = refusal or answer.problem
  end
  return nil, refusal or ("%s found nothing to rename there."):format(servers.names(clients))
end

---@param proposal pivi.Proposal
---@param buf integer
---@param replacements pivi.Replacement[]
---@param new_name string
---@return boolean # whether the server, which does not have this buffer, meant another text
local function misplaced(proposal, buf, replacements, new_name)
  return not proposal.client.attached_buffers[buf]
    and vim.iter(replacements):any(function(replacement)
      return replacement.new == new_name and not replacement.old:lower():find(proposal.symbol.name:lower(), 1, true)
    end)
end

---Finds now what the edit path would refuse later, so that a rename does not stop half-way.
---@param workspace pivi.Workspace
---@param buf integer
---@param old pivi.Content
---@param new pivi.Wanted
---@return string? problem
local function obstacle(workspace, buf, old, new)
  return old.direct and save.UNFAITHFUL
    or save.obstacle(buf, old, new)
    or baseline.collision(workspace.baselines, buf, old.text, patch.hunks(old.text, new.text))
end

---@param workspace pivi.Workspace
---@param proposal pivi.Proposal
---@param files string[]
---@param bufs integer[] of those files
---@param new_name string
---@return pivi.RenamedFile[]?
---@return string? refusal
local function work_out(workspace, proposal, files, bufs, new_name)
  local planned = {}
  local room = listing.MAX_LINES
  local taken = {}
  for index, buf in ipairs(bufs) do
    local name = buffers.name(buf, workspace.root)
    local old = buffers.text(buf)
    local version = buffers.version(buf)
    local new, replacements = text_edits.apply(old, proposal.edits[files[index]], proposal.client.offset_encoding)
    if not new or misplaced(proposal, buf, replacements, new_name) then
      return nil, ("The edits of %s do not fit the text of %s."):format(proposal.client.name, name)
    end
    local conflict = disk.refresh(buf)
    local content = contents.of(buf)
    local wanted = { text = new, format = content.format }
    local problem = conflict and disk.CONFLICT or obstacle(workspace, buf, content, wanted)
    if problem then
      return nil, ("%s %s."):format(name, problem)
    elseif new ~= old and not taken[buf] then
      local lines = text.lines(new)
      local listed = vim.tbl_map(function(at)
        return places.line(name, at.row, at.offset, vim.trim(lines[at.row + 1]))
      end, vim.list_slice(replacements, 1, room))
      -- Through a link, two paths are one buffer.
      room = room - #listed
      taken[buf] = true
      planned[#planned + 1] = {
        path = files[index],
        name = name,
        text = model_text.text(wanted --[[@as pivi.Content]]),
        old = model_text.text(content),
        version = version,
        count = #replacements,
        places = listed,
      }
    end
  end
  return #planned > 0 and planned or nil, #planned == 0 and "It has that name already." or nil
end

---@async
---@param task pivi.LspTask
---@param workspace pivi.Workspace
---@param args pivi.RenameArgs
---@return {files: pivi.RenamedFile[], notes: string[]}?
---@return string? refusal
local function plan(task, workspace, args)
  repeat
    local start, refusal = servers.open(task, { args.path })
    local clients, proposal
    if start then
      clients, refusal = servers.able(task, start[1], METHOD, "renaming")
    end
    local notes = servers.caveats(clients or {})
    if start and clients then
      proposal, refusal = propose(task, clients, start[1], args)
    end
    if not proposal then
      return nil, refusal
    end
    local files = vim.tbl_keys(proposal.edits)
    table.sort(files)
    local bufs, problem = servers.open(task, files)
    if not bufs then
      return nil, problem
    end
    -- Otherwise the user has typed, or a file was not open and the server may have known an older text: ask again.
    local current = vim.iter(bufs):all(function(buf)
      return vim.api.nvim_buf_is_loaded(buf) and proposal.versions[buf] == buffers.version(buf)
    end)
    if current then
      local planned, reason = work_out(workspace, proposal, files, bufs, args.newName)
      return planned and { files = planned, notes = notes }, reason
    end
  until task:over()
  return nil, ("The files did not hold still for the server within %s. Try again."):format(task:allowed())
end

---@param args pivi.RenameArgs
---@param caller pivi.SessionCaller
function M.plan(args, caller)
  ---@async
  tasks.start(caller, function(task)
    local planned, refusal = plan(task, caller.workspace, args)
    return planned, refusal and refusal .. "\nNothing was changed."
  end)
end

return M
