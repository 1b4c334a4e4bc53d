-- The places that Pi changed. Extmarks carry them through later changes.
local M = {}

M.MAX_PLACES_PER_CALL = 100

local namespace = vim.api.nvim_create_namespace("pivi.trail")

---@param hunk pivi.Hunk
---@return integer # in the new text
function M.line_of(hunk)
  return hunk[4] == 0 and hunk[3] + 1 or hunk[3]
end

---@param workspace pivi.Workspace
---@param call string its id
---@param buf integer
---@param hunks pivi.Hunk[]
function M.add(workspace, call, buf, hunks)
  local marks = workspace.trail[call] or {}
  local last = vim.api.nvim_buf_line_count(buf)
  for _, hunk in ipairs(vim.list_slice(hunks, 1, M.MAX_PLACES_PER_CALL - #marks)) do
    marks[#marks + 1] =
      { buf = buf, mark = vim.api.nvim_buf_set_extmark(buf, namespace, math.min(M.line_of(hunk), last) - 1, 0, {}) }
  end
  workspace.trail[call] = marks
end

---@param workspace pivi.Workspace
---@param call string its id
---@return {path: string, line: integer}[] # where they are now, in the buffers that are still loaded
function M.places(workspace, call)
  local places = {}
  for _, marked in ipairs(workspace.trail[call] or {}) do
    local row = vim.api.nvim_buf_is_loaded(marked.buf)
      and vim.api.nvim_buf_get_extmark_by_id(marked.buf, namespace, marked.mark, {})[1]
    places[#places + 1] = row and { path = vim.api.nvim_buf_get_name(marked.buf), line = row + 1 } or nil
  end
  return places
end

return M
