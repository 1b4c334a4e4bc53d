-- Keeps buffers in step with files that changed behind the editor, with no watcher and no question.
local baseline = require("pivi.workspace.baseline")
local buffers = require("pivi.workspace.buffers")
local notify = require("pivi.base.notify")
local swap = require("pivi.workspace.swap")
local text = require("pivi.base.text")

local M = {}

-- What the model is told of a file for which `refresh` finds a conflict.
M.CONFLICT = "has changed on disk while the user has unsaved changes in it"

---@param buf integer
---@return boolean
local function exists(buf)
  return vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf)) ~= nil
end

---@class pivi.LastSeen a buffer's file, which keeps these facts when it is moved
---@field device integer
---@field inode integer
---@field born string
---@field changed string
---@field is_behind? boolean the buffer lacked a change to it

---@param path string
---@return pivi.LastSeen?
function M.facts_of(path)
  local stat = vim.uv.fs_stat(path)
  return stat
    and {
      device = stat.dev,
      inode = stat.ino,
      born = stat.birthtime.sec > 0 and ("%d.%d"):format(stat.birthtime.sec, stat.birthtime.nsec) or "",
      changed = ("%d.%d %d"):format(stat.mtime.sec, stat.mtime.nsec, stat.size),
    }
end

---@param buf integer
local function note_file(buf)
  local facts = M.facts_of(vim.api.nvim_buf_get_name(buf))
  if facts then
    facts.is_behind = vim.b[buf].pivi_behind
    vim.b[buf].pivi_last_seen = facts
  end
end

---Neovim reports a changed file once, whoever asks, so the buffer keeps the news until it is read or written.
---@param group integer
function M.watch(group)
  local just_read = {}
  for _, buf in ipairs(buffers.all()) do
    vim.b[buf].pivi_new = not exists(buf) or nil
    note_file(buf)
  end
  vim.api.nvim_create_autocmd({ "BufNewFile", "BufReadPost", "BufWritePost" }, {
    group = group,
    callback = function(event)
      if event.match == vim.api.nvim_buf_get_name(event.buf) then
        vim.b[event.buf].pivi_behind = nil
        vim.b[event.buf].pivi_new = event.event == "BufNewFile" or nil
        note_file(event.buf)
        just_read[event.buf] = event.event == "BufReadPost"
        if just_read[event.buf] then
          baseline.forget(event.buf)
        elseif event.event == "BufWritePost" then
          baseline.note_save(event.buf)
        end
        vim.schedule(function()
          just_read[event.buf] = nil
        end)
      end
    end,
  })
  vim.api.nvim_create_autocmd("BufEnter", {
    group = group,
    callback = function(event)
      baseline.take_missing(event.buf)
    end,
  })
  vim.api.nvim_create_autocmd("FileChangedShellPost", {
    group = group,
    callback = function(event)
      vim.b[event.buf].pivi_behind = not just_read[event.buf] and exists(event.buf) or nil
    end,
  })
end

---@param buf integer with nothing unsaved
function M.reload(buf)
  vim.api.nvim_buf_call(buf, function()
    local view = vim.fn.winsaveview()
    swap.run_unasked("silent keepalt keepjumps edit")
    vim.fn.winrestview(view)
  end)
end

---@param buf integer
local function look_at_file(buf)
  -- Of a file that was made after its buffer, :checktime would ask, whatever an autocommand says.
  if vim.b[buf].pivi_new then
    vim.b[buf].pivi_behind = exists(buf) or nil
    return
  end
  local answer = vim.api.nvim_create_autocmd("FileChangedShell", {
    buffer = buf,
    callback = function()
      local gone = vim.v.fcs_reason == "deleted"
      vim.v.fcs_choice = (gone or vim.bo[buf].modified) and "" or "edit"
      vim.b[buf].pivi_behind = not gone or nil
    end,
  })
  swap.run_unasked("silent checktime " .. buf)
  vim.api.nvim_del_autocmd(answer)
end

---Takes the file's new time for no change, after a failed save has put its bytes back.
---@param buf integer
function M.accept(buf)
  look_at_file(buf)
  vim.b[buf].pivi_behind = nil
end

---'fixendofline' gives the file a last newline on saving, and leaves 'endofline' off.
---@param buf integer
local function adopt_last_newline(buf)
  local options = vim.bo[buf]
  local file = options.fixendofline and not options.endofline and io.open(vim.api.nvim_buf_get_name(buf), "rb")
  if file then
    local size = file:seek("end")
    file:seek("set", math.max(size - 2, 0))
    options.endofline = (file:read(2) or ""):find(options.fileencoding:find("le$") and "\n%z$" or "\n$") ~= nil
    file:close()
  end
end

---@param buf integer
---@param news string[] gets the buffer's name if its conflict is new
---@return boolean conflict
local function catch_up(buf, news)
  local was_known = vim.b[buf].pivi_behind
  look_at_file(buf)
  if vim.b[buf].pivi_behind and not vim.bo[buf].modified then
    M.reload(buf)
  end
  adopt_last_newline(buf)
  note_file(buf)
  local conflict = vim.b[buf].pivi_behind == true and exists(buf)
  if conflict and not was_known then
    news[#news + 1] = text.one_line(vim.fs.basename(vim.api.nvim_buf_get_name(buf)), 20)
  end
  return conflict
end

---One message for all, since each would take the place of the one before.
---@param names string[]
local function tell_of_conflicts(names)
  if #names == 1 then
    notify.brief("warning", names[1] .. " changed on disk; your unsaved text is kept")
  elseif #names > 1 then
    local list = table.concat(names, ", ")
    notify.brief("warning", ("%d files changed on disk; unsaved text is kept: %s"):format(#names, list))
  end
end

---Reloads a buffer whose file has changed, unless it has unsaved text.
---@param buf integer
---@return boolean conflict the buffer and the file have both changed
function M.refresh(buf)
  local news = {}
  local conflict = catch_up(buf, news)
  tell_of_conflicts(news)
  return conflict
end

function M.refresh_all()
  local news = {}
  for _, buf in ipairs(buffers.all()) do
    catch_up(buf, news)
  end
  tell_of_conflicts(news)
end

return M
