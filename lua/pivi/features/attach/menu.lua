-- Offers buffers, files and reports, in Neovim's own completion menu, after an @.
local buffers = require("pivi.workspace.buffers")
local file = require("pivi.features.attach.file")
local mentions = require("pivi.features.attach.mentions")
local paths = require("pivi.base.paths")
local popup = require("pivi.ui.prompt.popup")
local reports = require("pivi.features.attach.reports")
local scheduler = require("pivi.base.scheduler")
local search = require("pivi.features.attach.search")
local shell = require("pivi.session.shell")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

local MAX_FOLDER_ENTRIES = 2000

---@type string? where the mention starts for which the files were last listed
local listed_for

---@param session pivi.Session
---@return integer? start
---@return string? typed
local function at_cursor(session)
  if vim.api.nvim_get_current_buf() == views.of(session).prompt.buf and vim.fn.mode() == "i" then
    local lines = vim.api.nvim_buf_get_text(0, 0, 0, vim.fn.line(".") - 1, vim.fn.col(".") - 1, {})
    if not shell.is_command(lines[1]) then
      return mentions.unfinished(lines)
    end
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
---@return table
local function item(word, note)
  -- The menu cuts a long line at its end, where the file's name is.
  local room = math.max(vim.api.nvim_win_get_width(0) - 16, 30)
  local label = text.one_line(word, 1000)
  label = vim.api.nvim_strwidth(label) > room and "@…" .. text.tail(label, room - 2) or label
  return { word = word, abbr = label, menu = note, equal = 1 }
end

---@param name string
---@param buf? integer
---@return table[] # the ranges that the user has in mind, most likely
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

---@param typed string
---@param found string[] files that match it, less its range
---@param cwd string
---@return table[]
local function items_for(typed, found, cwd)
  local wanted, range = typed:match("^(.+)(:[%d-]*)$")
  local open, notes, numbers = open_buffers(cwd)
  if range == ":" then
    return ranges_of(wanted, numbers[wanted])
  end
  local names = typed == "" and open or search.rank(open, wanted or typed)
  local special = {}
  local items = {}
  local seen = {}
  for _, name in ipairs(found) do
    -- git also lists a file that was deleted, and a submodule as if it were a file.
    local stat = vim.uv.fs_stat(paths.resolve(name, cwd))
    names[#names + 1] = stat and (stat.type == "directory" and name:gsub("/?$", "/", 1) or name)
  end
  for name, report in vim.spairs(reports) do
    notes[":" .. name] = report.description
    special[#special + 1] = vim.startswith(name, (typed:gsub("^:", ""))) and ":" .. name or nil
  end
  for _, name in ipairs(vim.list_extend(names, special)) do
    if not seen[name] and not name:find("\n", 1, true) then
      seen[name] = true
      items[#items + 1] = item(mentions.write(name) .. (range or ""), notes[name])
    end
  end
  return items
end

---@param session pivi.Session
---@return nil
local function fill(session)
  local start, typed = at_cursor(session)
  if not start or not typed then
    return
  end
  ---@param found string[]
  local function show(found)
    local unchanged = vim.deep_equal({ at_cursor(session) }, { start, typed })
    if unchanged and vim.fn.complete_info({ "selected" }).selected < 0 then
      popup.show(start, items_for(typed, found, session.workspace.root))
    end
  end
  local name = typed:match("^(.+):[%d-]*$") or typed
  if search.is_blind() or name:find("^~?/") or name:find("^%.%.?/") then
    return show(in_folder(name, session.workspace.root))
  end
  search.find(name, show)
end

---@param session pivi.Session
---@return boolean # whether a mention is being typed
function M.offer(session)
  local start, typed = at_cursor(session)
  local place = start and ("%d:%d:%d"):format(views.of(session).prompt.buf, vim.fn.line("."), start)
  search.cancel()
  if place and (place ~= listed_for or typed == "") then
    search.refresh(session.workspace.root, function()
      scheduler
        .job(session.label, "offer files", function()
          fill(session)
        end)
        :request()
    end)
  end
  listed_for = place
  fill(session)
  return place ~= nil
end

return M
