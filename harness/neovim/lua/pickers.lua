-- Stands in for vim.ui.select and vim.ui.input. A picker stays open, in a floating window, until
-- the harness answers it. Neovim's own pickers would block the editor instead.
local notify_harness = require("e2e_harness.notify_harness")

local M = {}

---@class e2e.OpenPicker
---@field finish fun(answer: string|integer|nil)
---@field window? integer

---@type table<integer, e2e.OpenPicker>
local open = {}
local last_id = 0
---What each function was before the harness or a step could replace it.
---@type table<string, function>
local before = {}
---What each function has to be when the scenario ends.
---@type table<string, function>
local installed = {}
local wanted = false

---@param text string
---@return integer window
local function draw(text)
  local lines = vim.split(text, "\n")
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  local height = 0
  for _, line in ipairs(lines) do
    height = height + math.max(1, math.ceil(vim.fn.strdisplaywidth(line) / vim.o.columns))
  end
  return vim.api.nvim_open_win(buffer, false, {
    relative = "editor",
    anchor = "SW",
    row = vim.o.lines - vim.o.cmdheight,
    col = 0,
    width = vim.o.columns,
    height = math.min(height, vim.o.lines - 2),
    style = "minimal",
    border = "none",
    focusable = false,
    noautocmd = true,
    zindex = 150,
  })
end

---@param title string
---@param labels string[]? nil for an input
---@param body string
---@param finish fun(answer: string|integer|nil)
local function show(title, labels, body, finish)
  last_id = last_id + 1
  local id = last_id
  open[id] = { finish = finish }
  -- The caller may hold a text lock.
  vim.schedule(function()
    if open[id] then
      local drawn, window = pcall(draw, title .. "\n" .. body)
      open[id].window = drawn and window or nil
      notify_harness("picker", id, labels == nil, title, labels or {})
    end
  end)
end

local stand_ins = {}

---@generic T
---@param items T[]
---@param opts? { prompt?: string, format_item?: fun(item: T): string }
---@param on_choice fun(item: T?, index: integer?)
function stand_ins.select(items, opts, on_choice)
  opts = opts or {}
  local labels = {}
  local lines = {}
  for index, item in ipairs(items) do
    labels[index] = tostring((opts.format_item or tostring)(item))
    lines[index] = ("%d: %s"):format(index, labels[index])
  end
  show(opts.prompt or "Select one of:", labels, table.concat(lines, "\n"), function(index)
    on_choice(items[index], index --[[@as integer?]])
  end)
end

---@param opts? { prompt?: string, default?: string }
---@param on_confirm fun(text: string?)
function stand_ins.input(opts, on_confirm)
  opts = opts or {}
  show(opts.prompt or "", nil, opts.default or "", on_confirm)
end

---@param id integer
---@param answer string|integer|nil the text, an item's index, or nil to cancel
function M.answer(id, answer)
  local picker = open[id]
  open[id] = nil
  -- Scheduled, so that Neovim shows an error in the plugin's callback as it would for a user.
  vim.schedule(function()
    if picker.window then
      pcall(vim.api.nvim_win_close, picker.window, true)
    end
    picker.finish(answer)
  end)
end

---Puts the stand-ins in charge, also over the pickers of an init file.
function M.take_over()
  wanted = true
  for name, expected in pairs(installed) do
    if vim.ui[name] == expected then
      vim.ui[name] = stand_ins[name]
      installed[name] = stand_ins[name]
    end
  end
end

---Replaces Neovim's own pickers. What an init file puts in their place stays.
function M.watch()
  for name, stand_in in pairs(stand_ins) do
    before[name] = vim.ui[name]
    vim.ui[name] = stand_in
  end
  vim.api.nvim_create_autocmd("VimEnter", {
    group = vim.api.nvim_create_augroup("e2e_harness.pickers", {}),
    -- Scheduled, to come after the init file's own VimEnter handlers.
    callback = vim.schedule_wrap(function()
      for name, stand_in in pairs(stand_ins) do
        installed[name] = vim.ui[name]
        if vim.ui[name] ~= stand_in then
          before[name] = vim.ui[name]
        end
      end
      if wanted then
        M.take_over()
      end
    end),
  })
end

---Takes the stand-ins away, and lists the functions that are then not what they were.
---@return string[]
function M.put_back()
  local problems = {}
  for name, original in vim.spairs(before) do
    if vim.ui[name] == stand_ins[name] then
      vim.ui[name] = original
    end
    if vim.ui[name] ~= original then
      local found = vim.ui[name]
      local info = type(found) == "function" and debug.getinfo(found, "S")
      local what = info and ("the function at %s:%d"):format(info.short_src, info.linedefined) or tostring(found)
      problems[#problems + 1] = ("vim.ui.%s was replaced and not put back: it is %s"):format(name, what)
    end
  end
  return problems
end

return M
