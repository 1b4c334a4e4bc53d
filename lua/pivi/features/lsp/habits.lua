-- Which servers are worth a wait. Many push nothing while a file has no findings, and no request or progress message
-- tells their silence from slowness. One that says "no findings" where there were none has shown that it always speaks.
local M = {}

-- After a wait in vain, a server has to show its habit this often.
local PROOFS_AFTER_MISS = 3

---@alias pivi.Occasion "open"|"change"

---@class pivi.Push
---@field version? integer of the text that it is about; nil if that is not known
---@field empty boolean

---@type table<vim.lsp.Client, table<pivi.Occasion, integer?>> above 0 where it speaks
local credit = setmetatable({}, { __mode = "k" })

---@param client vim.lsp.Client
---@param occasion pivi.Occasion
---@param amount integer
local function set(client, occasion, amount)
  credit[client] = credit[client] or {}
  credit[client][occasion] = amount
end

---@param client vim.lsp.Client
---@param earlier pivi.Push its last on the same file
---@param push pivi.Push
---@param is_dated boolean the server has named the version itself
function M.learn(client, earlier, push, is_dated)
  if earlier.empty and push.empty then
    local since = earlier.version or is_dated and 0 or math.huge
    local occasion = push.version > since and "change" or not earlier.version and "open"
    if occasion then
      set(client, occasion, math.min(((credit[client] or {})[occasion] or 0) + 1, 1))
    end
  end
end

---@param client vim.lsp.Client that was waited for in vain
---@param occasion pivi.Occasion
function M.missed(client, occasion)
  set(client, occasion, 1 - PROOFS_AFTER_MISS)
end

---@param client vim.lsp.Client
---@param occasion pivi.Occasion
---@return boolean
function M.speaks(client, occasion)
  local own = credit[client] or {}
  return (own[occasion] or own.change or 0) > 0
end

return M
