-- The wait before a picker. A small window has the cursor meanwhile, so keys that are typed ahead reach no file, and
-- whoever leaves it gets no picker. Those keys are dropped: they would choose from a list that nobody has seen.
local attention = require("pivi.ui.attention")
local choose = require("pivi.base.choose")
local events = require("pivi.session.events")
local notify = require("pivi.base.notify")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")

local M = {}

local CANCELS = "<Esc> cancels"
local IGNORED = "keys are ignored until the list opens"
local SPECIAL = "Space CR NL BS Del Tab S-Tab Up Down Left Right Insert"
-- <C-w> leaves the window, and <C-z> the editor.
local WITH_CONTROL = "abdefgklnopqrstuvxy^]"

---@class pivi.Wait
---@field package session? pivi.Session whose Pi has been asked
---@field private title string
---@field private origin integer window
---@field package was_inserting boolean
---@field private win? integer
---@field private said? integer the buffer's tick with pivi's own line in it
---@field private has_keys? boolean some were typed into it
---@field private on_return? fun() goes on once the user is back from the command line or a question
---@field private cancel_pause? fun()
---@field private is_picking? boolean
local Wait = {}
Wait.__index = Wait

---@type pivi.Wait?
local current

---@return string[] # all but `:`, and those that end the wait
local function dropped_keys()
  local keys = {}
  for code = 33, 126 do
    keys[#keys + 1] = code ~= (":"):byte() and ("<Char-%d>"):format(code) or nil
  end
  for name in vim.gsplit(SPECIAL, " ") do
    keys[#keys + 1] = ("<%s>"):format(name)
  end
  for letter in WITH_CONTROL:gmatch(".") do
    keys[#keys + 1] = ("<C-%s>"):format(letter)
  end
  return keys
end

---@private
---@param words string
function Wait:say(words)
  local buf = vim.api.nvim_win_get_buf(self.win)
  local line = " " .. text.fit(("%s: %s · %s"):format(self.title, words, CANCELS), math.max(vim.o.columns - 4, 1))
  local width = vim.api.nvim_strwidth(line) + 1
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, { line })
  self.said = vim.b[buf].changedtick
  local column = math.max(math.floor((vim.o.columns - width) / 2) - 1, 0)
  vim.api.nvim_win_set_config(self.win, { relative = "editor", row = 1, col = column, width = width })
end

---@private
---@param buf integer
function Wait:map_keys(buf)
  local function drop()
    if not (self.has_keys or self.is_picking) then
      self.has_keys = true
      self:say(IGNORED)
    end
  end
  for _, key in ipairs(dropped_keys()) do
    vim.keymap.set("n", key, drop, { buffer = buf, nowait = true })
  end
  -- Amid other keys, a colon starts no command.
  vim.keymap.set("n", ":", function()
    return self.has_keys and "" or ":"
  end, { buffer = buf, expr = true, nowait = true })
  -- A paste comes by no mapping.
  vim.api.nvim_create_autocmd("TextChanged", {
    buffer = buf,
    callback = function()
      if self.win and vim.b[buf].changedtick ~= self.said then
        self.has_keys = true
        self:say(IGNORED)
      end
    end,
  })
  for _, key in ipairs({ "<Esc>", "<C-c>" }) do
    vim.keymap.set("n", key, function()
      self:cancel()
    end, { buffer = buf, nowait = true, desc = "Cancel" })
  end
end

---@private
---@return boolean
function Wait:has_cursor()
  return vim.api.nvim_get_current_win() == self.win and vim.api.nvim_get_mode().mode == "n"
end

---@private
function Wait:look()
  local is_away = vim.api.nvim_get_current_win() ~= self.win
  local go_on = self.on_return
  if not self.win or vim.fn.getcmdwintype() ~= "" then
    return
  elseif
    is_away and (self.is_picking or vim.fn.win_gettype() ~= "popup" or not vim.api.nvim_win_is_valid(self.win))
  then
    self.was_inserting = self.was_inserting and self.is_picking == true
    self:cancel()
  elseif go_on and self:has_cursor() then
    self.on_return = nil
    go_on()
  end
end

---@package
---@param words string
function Wait:show(words)
  local buf = scratch.buffer()
  vim.b[buf].pivi_wait = true
  vim.bo[buf].bufhidden = "wipe"
  vim.cmd.stopinsert()
  local place = { relative = "editor", row = 1, col = 0, width = 1, height = 1, style = "minimal", border = "rounded" }
  self.win = vim.api.nvim_open_win(buf, true, place)
  current = self
  scratch.set_window_options(self.win, {
    winfixbuf = true,
    wrap = false,
    winhighlight = "NormalFloat:Normal,FloatBorder:PiviLineNumber",
  })
  self:say(words)
  self:map_keys(buf)
  vim.api.nvim_create_autocmd({ "WinEnter", "ModeChanged" }, {
    group = vim.api.nvim_create_augroup("pivi.waiting", {}),
    callback = function()
      -- A plugin may only pass through another window.
      scheduler.outside(function()
        self:look()
      end)
    end,
  })
end

---@package
---@return boolean # whether it was open
function Wait:hide()
  local win = self.win
  if not win then
    return false
  end
  self.win = nil
  current = nil
  vim.api.nvim_del_augroup_by_name("pivi.waiting")
  if self.cancel_pause then
    self.cancel_pause()
  end
  if vim.api.nvim_get_current_win() == win and vim.api.nvim_win_is_valid(self.origin) then
    vim.api.nvim_set_current_win(self.origin)
  end
  if vim.api.nvim_win_is_valid(win) then
    vim.api.nvim_win_close(win, true)
  end
  return true
end

---@private
function Wait:resume_insert()
  if self.was_inserting and vim.api.nvim_get_current_win() == self.origin and vim.fn.mode() == "n" then
    vim.api.nvim_create_autocmd("InsertEnter", {
      once = true,
      callback = function()
        scheduler.outside(notify.show_latest)
      end,
    })
    vim.cmd(vim.fn.col(".") >= vim.fn.col("$") - 1 and "startinsert!" or "startinsert")
  end
end

---@package
function Wait:cancel()
  if self:hide() and not self.is_picking then
    self:resume_insert()
    notify.info("cancelled; nothing was changed")
  end
end

---The rest of a word that is being typed must not go where the cursor goes next.
---@private
---@param action fun() not called if it is cancelled first
function Wait:after_keys(action)
  if not self.win or self.cancel_pause or self.is_picking then
    return
  end
  local function go_on()
    self.cancel_pause = attention.after_pause(self.has_keys and attention.NOTICE_MS or 0, function()
      scheduler.outside(function()
        if not self:has_cursor() then
          self.on_return = go_on
          self:look()
        elseif self:hide() then
          action()
        end
      end)
    end)
  end
  go_on()
end

---Ends it with no picker. Only the first `finish` or `select` counts, and none once it is cancelled.
---@param action? fun() such as a message that says why
function Wait:finish(action)
  self:after_keys(function()
    self:resume_insert()
    if action then
      action()
    end
  end)
end

---Ends it with `vim.ui.select`.
---@generic T
---@param items T[]
---@param options {prompt?: string, format_item?: fun(item: T): string}
---@param on_choice fun(item?: T, index?: integer)
function Wait:select(items, options, on_choice)
  self:after_keys(function()
    local is_answered = false
    local function answer(...)
      is_answered = true
      self:hide()
      on_choice(...)
      self:resume_insert()
    end
    self.is_picking = true
    vim.cmd.redraw()
    local opened, problem = pcall(choose, items, options, answer)
    -- <C-c> can reach Neovim's own list as an interrupt.
    assert(opened or tostring(problem):find("Keyboard interrupt", 1, true), problem)
    -- Some pickers take the cursor only a moment later.
    if opened and not (is_answered or current) and vim.api.nvim_get_current_win() == self.origin then
      self:show("opening")
    end
  end)
end

---Call it in the user's command itself, before any key can follow.
---@param title string a word or two
---@param words? string what it waits for
---@return pivi.Wait
function M.open(title, words)
  local was_inserting = vim.fn.mode() == "i"
  if current then
    was_inserting = current.was_inserting
    current:hide()
  end
  notify.forget_latest()
  local wait = { title = title, origin = vim.api.nvim_get_current_win(), was_inserting = was_inserting }
  setmetatable(wait, Wait):show(words or "waiting for Pi")
  return wait
end

---Like `open`, for a list that a session's Pi gives. If that ends, so does the wait, and its own message stays.
---@param session pivi.Session
---@param title string
---@param ask fun(wait: pivi.Wait) called once Pi is ready
function M.for_pi(session, title, ask)
  local wait = M.open(title)
  session:enqueue({
    action = "command",
    run = function()
      wait.session = session
      ask(wait)
    end,
    dropped = function()
      wait:finish()
    end,
  })
end

events.on("detached", function(session)
  if current and current.session == session then
    current:finish()
  end
end)

return M
