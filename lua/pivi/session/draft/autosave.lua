-- Keeps one file of unsent text on disk, and up to date. A lock tells other editors that it is in use.
local arguments = require("pivi.pi.arguments")
local config = require("pivi.base.config")
local locks = require("pivi.base.lock")
local notify = require("pivi.base.notify")
local scheduler = require("pivi.base.scheduler")
local store = require("pivi.session.draft.store")

local M = {}

local CHEAP_BYTES = 64 * 1024

---@class pivi.Held a file that this editor has locked
---@field path string
---@field release fun()
---@field saved? table as it is on disk

---@class pivi.Autosave
---@field private collect fun(): table? what to save; nil while there is nothing to keep
---@field private own? pivi.Held
---@field private replaced pivi.Held[] whose text is in this one's, and which go once that is written
---@field private failing? boolean
---@field package job pivi.Job
local Autosave = {}
Autosave.__index = Autosave

---@type table<pivi.Autosave, true>
local open = {}

---@return boolean # whether the user has asked Pi to keep nothing on disk
function M.is_off()
  return arguments.value(vim.list_extend(config.command(), config.arguments()), { "--no-session" }) ~= nil
end

---@param path string
---@return pivi.Held? # nil if an editor has it
function M.hold(path)
  local release = locks.take(path)
  return release and { path = path, release = release }
end

---@param held pivi.Held
local function remove(held)
  vim.uv.fs_unlink(held.path)
  held.release()
end

---@param owner string
---@param collect fun(): table?
---@return pivi.Autosave
function M.new(owner, collect)
  local self = setmetatable({ collect = collect, replaced = {} }, Autosave)
  self.job = scheduler.job(owner, "keep the draft", function()
    self:save()
  end)
  self.job.throttled = true
  open[self] = true
  return self
end

---@private
---@param saved table
---@return boolean written
function Autosave:write(saved)
  local held = self.own
  if held and vim.deep_equal(held.saved, saved) then
    return true
  elseif not held or held.saved and held.saved.folder ~= saved.folder then
    self.replaced[#self.replaced + 1] = held
    held = assert(M.hold(store.path("unsent", saved.folder, vim.text.hexencode(assert(vim.uv.random(16))))))
  end
  local problem = store.write(held.path, saved)
  if problem and not self.failing then
    notify.brief("warning", ("the draft will not outlast Neovim: it cannot be stored (%s)"):format(problem))
  end
  self.own = held
  self.failing = problem ~= nil
  held.saved = problem and held.saved or saved
  return not problem
end

---@private
---@param saved? table
function Autosave:store(saved)
  if not saved then
    self.replaced[#self.replaced + 1] = self.own
    self.own = nil
  elseif not self:write(saved) then
    return
  end
  vim.tbl_map(remove, self.replaced)
  self.replaced = {}
end

function Autosave:save()
  if open[self] then
    self:store(self.collect())
  end
end

function Autosave:save_soon()
  self.job:request()
end

---Saves after each change to the buffer: before the next key while that is cheap, and more rarely as the text grows.
---@param buf integer
function Autosave:follow(buf)
  vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI", "TextChangedP" }, {
    buffer = buf,
    callback = function()
      if vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= CHEAP_BYTES then
        self:save()
      end
      return not open[self]
    end,
  })
  vim.api.nvim_buf_attach(buf, false, {
    on_lines = function()
      if open[self] then
        self.job:request_paced()
      end
      return not open[self]
    end,
  })
end

---@param held_files pivi.Held[] whose text this autosave's own has taken in
function Autosave:replace(held_files)
  vim.list_extend(self.replaced, held_files)
end

---Removes the file, for text that has gone elsewhere.
function Autosave:close()
  if open[self] then
    open[self] = nil
    self:store(nil)
  end
end

function M.save_all()
  for autosave in pairs(open) do
    autosave:save()
  end
end

---Saves each file for the last time, so that nothing which follows can change it.
---@return fun() remove_all for text that has been saved anew since
function M.freeze()
  M.save_all()
  local frozen = open
  open = {}
  return function()
    open = frozen
    vim.tbl_map(Autosave.close, vim.tbl_keys(frozen))
  end
end

vim.api.nvim_create_autocmd("VimLeavePre", {
  group = vim.api.nvim_create_augroup("pivi.drafts", {}),
  callback = function()
    M.freeze()
    locks.release_all()
  end,
})

return M
