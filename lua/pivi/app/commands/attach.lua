-- Subcommands that add to the draft.
local choose = require("pivi.base.choose")
local notify = require("pivi.base.notify")
local panel = require("pivi.ui.panel")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
local selections = require("pivi.workspace.selection")
local source = require("pivi.ui.source")
local text = require("pivi.base.text")

local M = {}

local REPORTS = { "diagnostics", "diff", "quickfix" }
local LABELS = { ["%"] = "The current file", clipboard = "The image on the clipboard" }

---@param name string absolute for a file
---@param range? string
---@return nil
local function add(name, range)
  local session = registry.help_at_cursor() or registry.live()[1]
  local cwd = session and session.workspace.root or vim.fn.getcwd()
  local mention = require("pivi.features.attach.mentions").write(paths.shorten(name, cwd)) .. (range or "")
  -- It is read again when it is sent. This reading finds a problem while the user can still choose otherwise.
  local attached = require("pivi.features.attach").gather(mention, cwd)
  if not attached.block then
    return notify.warn(attached.problem or text.one_line(paths.shorten(name, cwd)) .. " does not exist")
  end
  session = session or registry.ensure() or registry.active()
  if session then
    local draft = session.draft:text()
    panel.show(session)
    -- A mention must not land on the line that closes a fence.
    local gap = draft:find("[`~]$") and "\n" or draft:find("%S$") and " " or ""
    session.draft:set(draft .. gap .. mention .. " ")
    panel.focus_prompt(session)
  end
end

---@param buf integer
---@return string
local function name_of(buf)
  return require("pivi.workspace.buffers").holds_file(buf) and vim.api.nvim_buf_get_name(buf) or "#" .. buf
end

---@param argument string
---@return string? name
---@return string? range
local function read_argument(argument)
  local win = source.find()
  if vim.list_contains(REPORTS, argument) then
    return ":" .. argument
  elseif argument == "%" then
    return win and name_of(vim.api.nvim_win_get_buf(win))
  end
  -- As it stands, or else as a terminal or <Tab> has quoted it.
  local cwd = vim.fn.getcwd()
  local word = require("pivi.features.attach.mentions").shell_word(argument)
  for _, name in ipairs({ argument, word }) do
    local path = paths.resolve(name, cwd)
    if vim.uv.fs_stat(path) then
      return vim.fn.isdirectory(path) == 1 and (path == cwd and "./" or path .. "/") or path
    end
  end
  local name, range = word:match("^(.+)(:%d+%-?%d*)$")
  return paths.resolve(name or word, cwd), range
end

local function attach_clipboard()
  local paste = require("pivi.features.attach.paste")
  paste.take(function(path, problem)
    if path then
      add(vim.fn.fnamemodify(path, ":~"))
    else
      paste.complain(problem)
    end
  end)
end

---@param argument string
---@return nil
local function attach(argument)
  if argument == "clipboard" then
    return attach_clipboard()
  end
  local name, range = read_argument(argument)
  if name then
    add(name, range)
  else
    notify.warn("no file is open")
  end
end

local function pick()
  local reports = require("pivi.features.attach.reports")
  choose(vim.list_extend({ "%", "clipboard" }, REPORTS), {
    prompt = "Attach",
    format_item = function(name)
      return LABELS[name] or reports[name].description
    end,
  }, function(name)
    if name then
      attach(name)
    else
      notify.info("nothing was attached")
    end
  end)
end

---@type table<string, pivi.Subcommand>
M.subcommands = {
  attach = {
    argument = "[what]",
    range = true,
    complete = function(lead)
      local files = vim.tbl_map(function(name)
        return vim.fn.escape(name, " \\'\"")
      end, vim.fn.getcompletion(lead, "file"))
      return vim.list_extend(vim.list_extend({ "clipboard" }, REPORTS), files)
    end,
    run = function(argument, command)
      local selection = selections.of(command, 1)
      if selection and argument ~= "" then
        notify.error(":Pi attach takes a range or an argument, not both")
      elseif selection then
        local first = selection.first[2]
        local last = selection.last[2]
        add(name_of(selection.buf), (first == last and ":%d" or ":%d-%d"):format(first, last))
      elseif argument == "" then
        pick()
      else
        attach(argument)
      end
    end,
  },
}

return M
