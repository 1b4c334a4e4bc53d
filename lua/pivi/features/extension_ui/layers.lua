-- Where the layers of a session's components go, and the windows of those that take no keys.
local key_window = require("pivi.features.extension_ui.key_window")
local scratch = require("pivi.base.scratch")
local sgr = require("pivi.base.sgr")
local styled = require("pivi.ui.styled")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

---@class pivi.Layer
---@field lines string[] as for a terminal
---@field width integer
---@field place? {row: integer, col: integer} in the editor; none for the one that stands in for the prompt
---@field focused boolean

---@class pivi.LayerWindow
---@field buf integer
---@field win integer

---@param session pivi.Session
---@param layer pivi.Layer
---@param caption? string
---@return vim.api.keyset.win_config
function M.place(session, layer, caption)
  local config = { relative = "editor", width = layer.width, height = math.max(#layer.lines, 1), border = "none" }
  if layer.place then
    return vim.tbl_extend("force", config, layer.place)
  end
  local prompt = vim.fn.getwininfo(vim.fn.bufwinid(views.of(session).prompt.buf or -1))[1]
  local bottom = prompt and prompt.winrow - 1 + prompt.winbar + prompt.height or vim.o.lines - vim.o.cmdheight - 1
  config.height = math.max(math.min(config.height, bottom), 1)
  config.row = bottom - config.height
  config.col = prompt and prompt.wincol - 1 or 0
  -- It lies over the prompt's status line.
  config.border = { "", "", "", "", "", " ", "", "" }
  config.footer = " " .. text.fit(text.one_line(caption or ""), layer.width - 1)
  return config
end

---@return integer buf
function M.buffer()
  local buf = vim.api.nvim_create_buf(false, true)
  vim.bo[buf].undolevels = -1
  vim.bo[buf].modeline = false
  vim.bo[buf].modifiable = false
  vim.bo[buf].filetype = "pivi-component"
  return buf
end

---@param buf integer
---@param layer pivi.Layer
function M.fill(buf, layer)
  local lines = vim.tbl_map(sgr.parse, layer.lines)
  scratch.modify(buf, function()
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, styled.texts(lines))
  end)
  styled.paint(buf, lines)
end

---@param session pivi.Session
---@param windows pivi.LayerWindow[] from the last time; it is brought up to date
---@param layers pivi.Layer[] lowest first
function M.show(session, windows, layers)
  for position = 1, math.max(#windows, #layers) do
    local layer = layers[position]
    local window = windows[position]
    local usable = window and vim.list_contains(vim.api.nvim_tabpage_list_wins(0), window.win)
    if window and not (layer and usable) then
      scratch.delete(window.buf)
      windows[position] = nil
    end
    if layer then
      local config = M.place(session, layer)
      config.zindex = math.min(30 + position, 47)
      config.focusable = false
      if usable then
        vim.api.nvim_win_set_config(window.win, config)
      else
        local buf = M.buffer()
        config.style = "minimal"
        config.noautocmd = true
        windows[position] = { buf = buf, win = vim.api.nvim_open_win(buf, false, config) }
        scratch.set_window_options(windows[position].win, key_window.OPTIONS)
      end
      M.fill(windows[position].buf, layer)
    end
  end
end

return M
