-- A window in which the user edits a text for an extension.
local aside = require("pivi.session.draft.aside")
local keys = require("pivi.ui.keys")
local recall = require("pivi.session.draft.recall")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

local MIN_HEIGHT = 5

local SEND = { name = "send", keys = { ["<C-s>"] = { "n", "i" } }, description = "Send the text" }
local CANCEL = { name = "close", keys = { q = "n" }, description = "Cancel" }
local LIST = { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys" }

local namespace = vim.api.nvim_create_namespace("pivi.dialog")

---@class pivi.TextDialog
---@field buf integer
---@field enter fun() gives it the cursor
---@field withdraw fun() closes the window, and moves what the user wrote to the prompt

---@return integer
local function most_rows()
  return math.ceil(vim.o.lines / 3)
end

---Virtual lines do not wrap by themselves.
---@param wording pivi.Wording
---@return [string, string][][]? # what the window bar has no room for; nil if the window has none either
local function heading_of(wording)
  local rows = {}
  local width = math.max(vim.o.columns - 12, 2)
  for _, line in ipairs(wording.brief and {} or wording.lines) do
    local rest = vim.fn.strtrans((line:gsub("\t", "  "):gsub("%z", "^@")))
    repeat
      if #rows == most_rows() then
        return nil
      end
      local row = vim.fn.matchstr(text.head(rest, width * 8), ("^.\\{-}\\%%(\\%%>%dv\\|$\\)"):format(width))
      rows[#rows + 1] = { { row, "PiviPending" } }
      rest = rest:sub(#row + 1)
    until rest == ""
  end
  return rows
end

---@param wording pivi.Wording
---@return boolean # whether the window can show all of the question above the text
function M.has_room_for(wording)
  return heading_of(wording) ~= nil
end

---Opens the window. The cursor stays where it is.
---@param session pivi.Session
---@param wording pivi.Wording
---@param prefill any
---@param reply fun(value?: string)
---@return pivi.TextDialog
function M.open(session, wording, prefill, reply)
  local buf = scratch.buffer(session.number .. "/dialog")
  local lines = text.lines(text.of(prefill))
  local open = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].buftype = "acwrite"
  vim.bo[buf].bufhidden = "wipe"
  vim.bo[buf].modified = false
  aside.keep_buffer(session, buf)
  local origin = vim.api.nvim_get_current_win()
  local heading = heading_of(wording) or {}
  local height = math.min(math.max(#lines + 2, MIN_HEIGHT), most_rows()) + #heading
  local win = vim.api.nvim_open_win(buf, false, { win = -1, split = "below", height = height })
  vim.b[buf].pivi_title = heading[1] and wording.asker or wording.title
  vim.api.nvim_buf_set_extmark(
    buf,
    namespace,
    0,
    0,
    { virt_lines = heading, virt_lines_above = true, right_gravity = false }
  )

  local closing = scheduler.job(session.label, "close a dialog", function()
    local inside = vim.api.nvim_get_current_buf() == buf
    scratch.delete(buf)
    if inside and vim.api.nvim_win_is_valid(origin) then
      vim.api.nvim_set_current_win(origin)
    end
    if inside and vim.api.nvim_get_current_buf() ~= views.of(session).prompt.buf then
      vim.cmd.stopinsert()
    end
  end)
  ---@param use fun(written: string, changed: boolean)
  ---@return fun()
  local function ending(use)
    return function()
      if open then
        open = false
        local written = vim.api.nvim_buf_get_lines(buf, 0, -1, true)
        vim.bo[buf].modified = false
        closing:request()
        use(table.concat(written, "\n"), not vim.deep_equal(written, lines))
      end
    end
  end
  local send = ending(function(written)
    reply(written)
  end)
  local cancel = ending(function(written, changed)
    if changed then
      recall.add(registry.root(), written)
    end
    reply(nil)
  end)
  keys.map(buf, SEND, send)
  keys.map(buf, CANCEL, cancel)
  keys.map(buf, LIST, function()
    keys.show("dialog", { SEND, CANCEL, LIST }, 9, { ":w :q!", "Writing sends too, and quitting cancels" })
  end)
  vim.api.nvim_create_autocmd("BufUnload", { buffer = buf, callback = cancel })
  vim.api.nvim_create_autocmd("BufWriteCmd", { buffer = buf, callback = send })
  -- Last, so that the user's FileType autocommand can change the keys.
  scratch.set_up_window(
    win,
    "pivi-dialog",
    { winbar = " %{b:pivi_title}%<%=<C-s> sends, q cancels ", winfixheight = true }
  )
  vim.api.nvim_win_call(win, function()
    vim.fn.winrestview({ topfill = #heading })
  end)
  return {
    buf = buf,
    enter = function()
      origin = vim.api.nvim_get_current_win()
      vim.api.nvim_set_current_win(vim.fn.win_findbuf(buf)[1])
    end,
    withdraw = ending(function(written, changed)
      session.draft:give_back({ changed and written or nil })
    end),
  }
end

return M
