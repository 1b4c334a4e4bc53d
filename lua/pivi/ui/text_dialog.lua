-- A window in which the user edits a text for an extension.
local keys = require("pivi.ui.keys")
local recall = require("pivi.ui.recall")
local scheduler = require("pivi.scheduler")
local scratch = require("pivi.scratch")
local text = require("pivi.text")

local M = {}

local MIN_HEIGHT = 5

local SEND = { name = "send", keys = { ["<C-s>"] = { "n", "i" } }, description = "Send the text" }
local CANCEL = { name = "close", keys = { q = "n" }, description = "Cancel" }
local LIST = { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys" }

---Only someone who has just sent a command, and typed nothing since, is waiting for the window.
---@param session pivi.Session
---@return boolean
local function is_awaited(session)
  return vim.api.nvim_get_current_buf() == session.prompt.buf
    and session.prompt:text() == ""
    and not session.state.running
    and (vim.fn.mode(true) == "n" or vim.fn.mode(true) == "i")
end

---@param session pivi.Session
---@param title string
---@param prefill string
---@param reply fun(value?: string)
---@return fun() withdraw closes the window, and moves what the user wrote to the prompt
function M.open(session, title, prefill, reply)
  local buf, lines, open = scratch.buffer(session.number .. "/dialog"), text.lines(prefill), true
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].buftype, vim.bo[buf].bufhidden, vim.bo[buf].modified = "acwrite", "wipe", false
  require("pivi.drafts.aside").keep_buffer(session, buf)
  local origin = vim.api.nvim_get_current_win()
  local height = math.min(math.max(#lines + 2, MIN_HEIGHT), math.ceil(vim.o.lines / 3))
  local win = vim.api.nvim_open_win(buf, is_awaited(session), { win = -1, split = "below", height = height })
  vim.b[buf].pivi_title = text.one_line(title)

  local closing = scheduler.job(session.label, "close a dialog", function()
    local inside = vim.api.nvim_get_current_buf() == buf
    scratch.delete(buf)
    if inside and vim.api.nvim_win_is_valid(origin) then
      vim.api.nvim_set_current_win(origin)
    end
    if inside and vim.api.nvim_get_current_buf() ~= session.prompt.buf then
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
      recall.add(written)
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
  scratch.dress(win, "pivi-dialog", { winbar = " %{b:pivi_title}%<%=<C-s> sends, q cancels ", winfixheight = true })
  return ending(function(written, changed)
    session.prompt:give_back({ changed and written or nil })
  end)
end

return M
