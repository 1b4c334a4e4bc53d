-- The two windows of a session: the transcript, and the prompt below it.
local by_buffer = require("pivi.ui.transcript.by_buffer")
local config = require("pivi.base.config")
local editor_session = require("pivi.base.editor_session")
local gutter = require("pivi.ui.transcript.gutter")
local layout = require("pivi.ui.panel.layout")
local notify = require("pivi.base.notify")
local quitting = require("pivi.ui.panel.quitting")
local scheduler = require("pivi.base.scheduler")
local scratch = require("pivi.base.scratch")
local scroll = require("pivi.ui.transcript.scroll")
local source = require("pivi.ui.source")
local statusline = require("pivi.ui.statusline")
local strays = require("pivi.ui.panel.strays")
local views = require("pivi.ui.views")

local M = {}

local PLAIN = vim.tbl_extend("error", scratch.PLAIN, {
  cursorline = false,
  wrap = true,
  linebreak = true,
  -- Neovim would scroll the end of a long line out of view, and the lines above the draft.
  scrolloff = 0,
})

---@param win integer
---@param buf integer
local function put(win, buf)
  local elsewhere = vim.iter(vim.fn.win_findbuf(buf)):find(function(other)
    return vim.w[other].pivi_home == buf
  end)
  scratch.put(win, buf)
  if elsewhere and vim.w[win].pivi_home ~= buf then
    scratch.copy_window_options(elsewhere, win)
  end
  strays.reserve(win, buf)
  if vim.b[buf].pivi_part == "transcript" then
    scratch.set_up_window(
      win,
      "pivi",
      vim.tbl_extend("force", PLAIN, gutter.window_options, { statusline = statusline.EXPRESSION })
    )
  else
    scratch.set_up_window(
      win,
      "pivi-prompt",
      vim.tbl_extend("error", PLAIN, {
        statuscolumn = "%{%v:lnum == 1 && !v:virtnum ? ' %#PiviUserSign#❯ ' : '   '%}",
        fillchars = "eob: ",
        foldenable = false,
        statusline = " %{get(b:, 'pivi_notice', 'Prompt')}%<",
        -- With one status line for the whole editor, the transcript has none of its own.
        winbar = vim.o.laststatus == 3 and statusline.EXPRESSION or "",
        -- Colour schemes dim the bar of another window, and this one is read from there.
        winhighlight = vim.o.laststatus == 3 and "WinBarNC:WinBar" or nil,
      })
    )
  end
end

---Shows a session in this tab page, in the windows of the one before it. The cursor stays where it is.
---@param session pivi.Session
---@return pivi.PanelWindows? # nil after a message, if there is no room
function M.show(session)
  local view = views.of(session)
  source.note(vim.api.nvim_get_current_win())
  local windows = layout.open(view, session.agent.name)
  if not windows then
    return notify.error("no room for its windows")
  end
  put(windows.transcript, view.transcript:buffer())
  put(windows.prompt, view.prompt:buffer())
  return windows
end

---Shows a session, with its transcript following the end again, for what the user has just sent.
---@param session pivi.Session
function M.show_end(session)
  M.show(session)
  scroll.follow_again(views.of(session).transcript)
end

---@param session pivi.Session
function M.focus_prompt(session)
  local windows = M.show(session)
  if not windows then
    return
  end
  vim.api.nvim_set_current_win(windows.prompt)
  if config.start_insert() then
    vim.cmd(vim.fn.col(".") >= vim.fn.col("$") - 1 and "startinsert!" or "startinsert")
  else
    vim.cmd.stopinsert()
  end
end

---Gives the windows of a session that goes, in every tab page, to another.
---@param session pivi.Session
---@param successor pivi.Session
function M.hand_over(session, successor)
  for _, part in ipairs({ "transcript", "prompt" }) do
    local buf = views.of(session)[part].buf
    for _, win in ipairs(buf and vim.fn.win_findbuf(buf) or {}) do
      put(win, views.of(successor)[part]:buffer())
    end
  end
end

---@param session pivi.Session
function M.close(session)
  local tab = vim.api.nvim_get_current_tabpage()
  local return_to = source.find()
  for _, part in ipairs({ "prompt", "transcript" }) do
    local win = layout.window_of(part, session.agent.name)
    if win and not return_to and vim.fn.tabpagenr("$") == 1 and #layout.splits() == 1 then
      scratch.put(win, vim.api.nvim_create_buf(true, false))
      strays.reserve(win, nil)
      scratch.set_window_options(win, { winfixbuf = false, winfixheight = false })
    elseif win and tab == vim.api.nvim_get_current_tabpage() then
      vim.api.nvim_win_close(win, true)
    end
  end
  if return_to then
    vim.api.nvim_set_current_win(return_to)
  end
end

---A prompt is of no use without its transcript.
---@param role string
local function close_lone_prompt(role)
  local prompt = layout.window_of("prompt", role)
  if prompt and not layout.window_of("transcript", role) and source.find() and vim.fn.getcmdwintype() == "" then
    vim.api.nvim_win_close(prompt, true)
  end
end

---@param group integer
function M.watch(group)
  -- A plugin manager may have loaded pivi only after an editor session.
  editor_session.delete_dead_buffers()
  strays.watch(group)
  quitting.watch(group, M.show)
  vim.api.nvim_create_autocmd("WinLeave", {
    group = group,
    callback = function()
      source.note(vim.api.nvim_get_current_win())
    end,
  })
  vim.api.nvim_create_autocmd("WinClosed", {
    group = group,
    callback = function(event)
      if vim.b[event.buf].pivi_part == "transcript" then
        local role = vim.b[event.buf].pivi_role
        scheduler.outside(function()
          close_lone_prompt(role)
        end)
      elseif vim.fn.win_gettype(tonumber(event.match)) ~= "popup" then
        layout.keep_prompt_heights()
      end
    end,
  })
  vim.api.nvim_create_autocmd("WinScrolled", {
    group = group,
    callback = function()
      for id, change in pairs(vim.v.event) do
        local win = tonumber(id)
        local transcript = win and vim.api.nvim_win_is_valid(win) and by_buffer[vim.api.nvim_win_get_buf(win)]
        if win and transcript then
          scroll.on_scrolled(transcript, win, change)
        end
      end
    end,
  })
end

return M
