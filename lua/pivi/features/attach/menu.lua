-- The menu's source for buffers, files and reports, after an @.
local buffers = require("pivi.workspace.buffers")
local file = require("pivi.features.attach.file")
local mentions = require("pivi.features.attach.mentions")
local paths = require("pivi.base.paths")
local reports = require("pivi.features.attach.reports")
local scheduler = require("pivi.base.scheduler")
local search = require("pivi.features.attach.search")
local shell = require("pivi.session.shell")
local text = require("pivi.base.text")

local M = {}

local MAX_FOLDER_ENTRIES = 2000

---@type string? where the mention starts for which the files were last listed
local listed_for
---@type fun()? the newest search, to run again when the files are listed
local search_again

---@param spot pivi.TypingSpot
---@return integer? start
---@return string? typed
local function mention_at(spot)
  if not spot.before:find("@", 1, true) then
    return nil
  end
  local lines = vim.api.nvim_buf_get_lines(spot.buf, 0, spot.row - 1, true)
  lines[spot.row] = spot.before
  if not shell.is_command(lines[1]) then
    return mentions.unfinished(lines)
  end
end

---@param cwd string
---@return string[] names of the open buffers, the last used first
---@return table<string, string> notes
---@return table<string, integer> numbers
local function open_buffers(cwd)
  local open = vim.fn.getbufinfo({ buflisted = 1, bufloaded = 1 })
  local names = {}
  local notes = {}
  local numbers = {}
  table.sort(open, function(a, b)
    return a.lastused > b.lastused or (a.lastused == b.lastused and a.bufnr > b.bufnr)
  end)
  for _, info in ipairs(open) do
    local is_file = buffers.holds_file(info.bufnr)
    if info.changed == 1 or (is_file and vim.uv.fs_stat(info.name)) or (not is_file and info.name ~= "") then
      local name = is_file and paths.shorten(info.name, cwd) or "#" .. info.bufnr
      names[#names + 1] = name
      numbers[name] = info.bufnr
      notes[name] = not is_file and text.fit(vim.fs.basename(buffers.name(info.bufnr, cwd)), 30)
        or info.changed == 1 and "unsaved"
        or "open"
    end
  end
  return names, notes, numbers
end

---@param typed string
---@param cwd string
---@return string[] # what matches in the folder that is typed so far
local function in_folder(typed, cwd)
  local folder, rest = typed:match("^(.-)([^/]*)$")
  return vim.tbl_map(function(name)
    return folder .. name
  end, search.rank(file.names_in(paths.resolve(folder, cwd), MAX_FOLDER_ENTRIES), rest))
end

---@param word string
---@param note? string
---@return pivi.MenuItem
local function item(word, note)
  -- The menu cuts a long line at its end, where the file's name is.
  local room = math.max(vim.api.nvim_win_get_width(0) - 16, 30)
  local label = text.one_line(word, 1000)
  label = vim.api.nvim_strwidth(label) > room and "@…" .. text.tail(label, room - 2) or label
  return { word = word, abbr = label, menu = note }
end

---@param name string
---@param buf? integer
---@return pivi.MenuItem[] # the ranges that the user has in mind, most likely
local function ranges_of(name, buf)
  local items = {}
  local win = buf and vim.fn.win_findbuf(buf)[1]
  local first = buf and vim.api.nvim_buf_get_mark(buf, "<")[1]
  local last = buf and vim.api.nvim_buf_get_mark(buf, ">")[1]
  if first and first > 0 then
    items[1] = item(("%s:%d-%d"):format(mentions.write(name), first, last), "last selection")
  end
  if win then
    local word = ("%s:%d-%d"):format(mentions.write(name), vim.fn.line("w0", win), vim.fn.line("w$", win))
    items[#items + 1] = item(word, "on screen")
  end
  return items
end

---@param name string
---@param range? string
---@param note? string
---@param closed boolean a closing quote stands after the cursor, as a plugin for pairs puts it
---@return pivi.MenuItem
local function item_for(name, range, note, closed)
  local mention = mentions.write(name, closed)
  local result = item(mention .. (range or ""), note)
  if closed and not range then
    result.word = mention:sub(1, -2)
    result.closing = '"'
  end
  result.inside = not range and vim.endswith(name, "/") and #mention:match('"?$') or nil
  return result
end

---@param typed string
---@param found string[] files that match it, less its range
---@param cwd string
---@param closed boolean as for `item_for`
---@return pivi.MenuItem[]
local function items_for(typed, found, cwd, closed)
  local wanted, range = typed:match("^(.+)(:[%d-]*)$")
  local open, notes, numbers = open_buffers(cwd)
  if range == ":" then
    return ranges_of(wanted, numbers[wanted])
  end
  wanted = wanted or typed
  -- The first item is what <Tab> takes: the file that is typed in full, even an ignored one, and no far-fetched buffer.
  local names = { (vim.uv.fs_stat(paths.resolve(wanted, cwd)) or {}).type == "file" and wanted or nil }
  local far_fetched = {}
  for _, name in ipairs(typed == "" and open or search.rank(open, wanted)) do
    table.insert(name:lower():find(wanted:lower(), 1, true) and names or far_fetched, name)
  end
  local special = {}
  local items = {}
  -- A folder gives way to its contents.
  local seen = { [typed] = vim.endswith(typed, "/") }
  for _, name in ipairs(found) do
    -- git also lists a file that was deleted, and a submodule as if it were a file.
    local stat = vim.uv.fs_stat(paths.resolve(name, cwd))
    names[#names + 1] = stat and (stat.type == "directory" and name:gsub("/?$", "/", 1) or name)
  end
  for name, report in vim.spairs(reports) do
    notes[":" .. name] = report.description
    special[#special + 1] = vim.startswith(name, (typed:gsub("^:", ""))) and ":" .. name or nil
  end
  for _, name in ipairs(vim.list_extend(vim.list_extend(names, far_fetched), special)) do
    if not seen[name] and not name:find("\n", 1, true) then
      seen[name] = true
      items[#items + 1] = item_for(name, range, notes[name], closed)
    end
  end
  return items
end

---@param _ pivi.Session
---@param spot pivi.TypingSpot
---@return boolean
function M.claims(_, spot)
  local claimed = mention_at(spot) ~= nil
  if not claimed and listed_for then
    listed_for = nil
    search_again = nil
    search.cancel()
  end
  return claimed
end

---@param session pivi.Session
---@param spot pivi.TypingSpot
---@param give pivi.Give
function M.find(session, spot, give)
  local cwd = session.workspace.root
  local start, typed = mention_at(spot)
  ---@cast start integer
  ---@cast typed string
  local name = typed:match("^(.+):[%d-]*$") or typed
  local closed = spot.before:find('^@"', start) ~= nil and vim.startswith(spot.after, '"')
  ---@param found string[]
  ---@param more? boolean
  local function show(found, more)
    give({ start = start, items = items_for(typed, found, cwd, closed) }, more)
  end
  ---@return nil
  function search_again()
    search.cancel()
    if search.is_blind() or name:find("^~?/") or name:find("^%.%.?/") then
      return show(in_folder(name, cwd))
    end
    search.find(name, show)
  end
  local place = ("%d:%d:%d"):format(spot.buf, spot.row, start)
  if place ~= listed_for or typed == "" then
    listed_for = place
    local job = scheduler.job(session.label, "offer files", function()
      return search_again and search_again()
    end)
    search.refresh(cwd, function()
      job:request()
    end)
  end
  search_again()
end

return M
