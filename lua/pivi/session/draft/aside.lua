-- Keeps what the user writes for Pi outside the prompt. A later editor puts it in the session's prompt.
local autosaves = require("pivi.session.draft.autosave")
local recover = require("pivi.session.draft.recover")

local M = {}

---@param session? pivi.Session
---@param written fun(): string
---@return pivi.Autosave
function M.autosave(session, written)
  return autosaves.new(session and session.label or "editor", function()
    return recover.to_save(session, written(), {})
  end)
end

---Keeps a buffer's text, once it differs from what it is now, until the buffer is closed.
---@param session pivi.Session
---@param buf integer
function M.keep_buffer(session, buf)
  local function text()
    return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
  end
  local given = text()
  local autosave = M.autosave(session, function()
    local written = text()
    return written ~= given and written or ""
  end)
  autosave:follow(buf)
  vim.api.nvim_create_autocmd("BufUnload", {
    buffer = buf,
    once = true,
    callback = function()
      if vim.v.exiting == vim.NIL then
        autosave:close()
      else
        -- Neovim unloads its buffers before VimLeavePre, when this one has no text left.
        autosaves.freeze()
      end
    end,
  })
end

return M
