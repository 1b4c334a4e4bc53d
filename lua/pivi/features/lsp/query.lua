-- The tools that ask the user's language servers: definition, references, hover and symbols.
local places = require("pivi.features.lsp.places")
local servers = require("pivi.features.lsp.servers")
local symbols = require("pivi.features.lsp.symbol")
local tasks = require("pivi.features.lsp.task")
local text = require("pivi.base.text")

local M = {}

local MAX_HOVER_BYTES = 8000

---@class pivi.QueryArgs: pivi.SymbolArgs
---@field kind "definition"|"references"|"hover"|"symbols"
---@field query? string

---@class pivi.Query
---@field method string
---@field what string
---@field none string
---@field more? table further parameters
---@field describe fun(answers: pivi.LspAnswer[], cwd: string, uri?: string): string[] of the answers with a result

---@param answers pivi.LspAnswer[]
---@param cwd string
---@return string[]
local function locations(answers, cwd)
  local found = {}
  for _, answer in ipairs(answers) do
    for _, item in ipairs(answer.result.uri and { answer.result } or answer.result) do
      local uri = item.targetUri or item.uri
      local range = item.targetSelectionRange or item.range
      found[#found + 1] = { uri = uri, position = range.start, encoding = answer.client.offset_encoding }
    end
  end
  places.sort(found)
  return places.describe(found, cwd)
end

---@param answers pivi.LspAnswer[]
---@return string[]
local function hover(answers)
  local parts = {}
  for _, answer in ipairs(answers) do
    local lines = vim.lsp.util.convert_input_to_markdown_lines(answer.result.contents or "")
    local part = vim.trim(table.concat(lines, "\n"))
    part = #part > MAX_HOVER_BYTES and text.head(part, MAX_HOVER_BYTES) .. "\n[The rest is cut.]" or part
    parts[#parts + 1] = part ~= "" and not vim.list_contains(parts, part) and part or nil
  end
  return parts
end

---@param item table a DocumentSymbol, a SymbolInformation or a WorkspaceSymbol
---@param depth integer
---@return string
local function label(item, depth)
  local kind = tostring(vim.lsp.protocol.SymbolKind[item.kind] or "symbol"):lower()
  local range = item.range or item.location.range
  local container = text.of(item.containerName)
  return ("  "):rep(depth)
    .. ("%s %s"):format(kind, item.name)
    .. (container ~= "" and " in " .. container or "")
    .. (range and range["end"].line > range.start.line and (" (to line %d)"):format(range["end"].line + 1) or "")
end

---@param answers pivi.LspAnswer[]
---@param cwd string
---@param uri? string of the file, for its outline
---@return string[]
local function outline(answers, cwd, uri)
  local found = {}
  local function add(items, depth, encoding)
    for _, item in ipairs(type(items) == "table" and items or {}) do
      local range = item.selectionRange or item.location.range or { start = { line = 0, character = 0 } }
      local file = item.location and item.location.uri or uri
      found[#found + 1] = { uri = file, position = range.start, encoding = encoding, label = label(item, depth) }
      add(item.children, depth + 1, encoding)
    end
  end
  for _, answer in ipairs(answers) do
    add(answer.result, 0, answer.client.offset_encoding)
  end
  -- A search comes best first.
  if uri then
    places.sort(found)
  end
  return places.describe(found, cwd)
end

---@type table<string, pivi.Query>
local QUERIES = {
  definition = {
    method = "textDocument/definition",
    what = "definitions",
    none = "No definition found.",
    describe = locations,
  },
  references = {
    method = "textDocument/references",
    what = "references",
    none = "No references found.",
    more = { context = { includeDeclaration = true } },
    describe = locations,
  },
  hover = { method = "textDocument/hover", what = "hover", none = "Nothing is known of it.", describe = hover },
  symbols = {
    method = "textDocument/documentSymbol",
    what = "a file's symbols",
    none = "No symbols found.",
    describe = outline,
  },
  search = {
    method = "workspace/symbol",
    what = "a search for symbols",
    none = "No symbols found.",
    describe = outline,
  },
}

---@param query pivi.Query
---@param answers pivi.LspAnswer[]
---@param notes string[]
---@param cwd string
---@param uri? string
---@return string? result
---@return string? refusal
local function conclude(query, answers, notes, cwd, uri)
  local results = {}
  local problems = {}
  for _, answer in ipairs(answers) do
    results[#results + 1] = answer.result and answer or nil
    problems[#problems + 1] = answer.problem
  end
  if #problems == #answers then
    return nil, table.concat(problems, "\n")
  end
  local lines = query.describe(results, cwd, uri)
  lines[1] = lines[1] or query.none
  for _, problem in ipairs(problems) do
    lines[#lines + 1] = ("[%s]"):format(problem)
  end
  return table.concat(vim.list_extend(lines, notes), "\n")
end

---@async
---@param task pivi.LspTask
---@param args pivi.QueryArgs
---@return string? result
---@return string? refusal
local function ask(task, args)
  local searching = args.kind == "symbols" and text.of(args.query) ~= ""
  local query = QUERIES[searching and "search" or args.kind]
  local buf
  local symbol
  if text.of(args.path) ~= "" then
    local bufs, problem = servers.open(task, { args.path })
    if not bufs then
      return nil, problem
    end
    buf = bufs[1]
  elseif not searching then
    return nil, args.kind == "symbols" and "Give a path, a query or both." or "Give a path."
  end
  local clients, refusal = servers.able(task, buf, query.method, query.what)
  if clients and buf and args.kind ~= "symbols" then
    symbol, refusal = symbols.find(buf, args, task.cwd)
  end
  if refusal or not clients then
    return nil, refusal
  end
  local notes = servers.caveats(clients)
  local uri = buf and not searching and vim.uri_from_bufnr(buf) or nil
  if symbol and symbol.among then
    notes[#notes + 1] = ("[This is about the first of %d on that line. Give `occurrence` for another.]"):format(
      symbol.among
    )
  end
  local questions = vim.tbl_map(function(client)
    local params = symbol and symbols.params(symbol, client)
      or uri and { textDocument = { uri = uri } }
      or { query = args.query }
    return { client = client, params = vim.tbl_extend("error", params, query.more or {}) }
  end, clients)
  return conclude(query, servers.ask(task, questions, query.method), notes, task.cwd, uri)
end

---@param args pivi.QueryArgs
---@param caller pivi.SessionCaller
function M.run(args, caller)
  ---@async
  tasks.start(caller, function(task)
    return ask(task, args)
  end)
end

return M
