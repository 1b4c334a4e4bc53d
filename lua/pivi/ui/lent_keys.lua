-- Lends keys to a buffer, which may be the user's, and puts back the mappings that they covered.
local keys = require("pivi.ui.keys")

local M = {}

---@class pivi.LentMapping
---@field mode string
---@field lhs string
---@field rhs string|function
---@field description string
---@field covered? table the buffer's own, as from maparg()

---For each buffer, the sets that it has on loan, and how many hold each.
---@type table<integer, table<pivi.KeySet, {holders: integer, mappings: pivi.LentMapping[]}>>
local loans = {}

---@param set pivi.KeySet
---@return pivi.LentMapping[]
local function mappings_of(set)
  local mappings = {}
  for _, key in ipairs(set.keys) do
    for lhs, modes in pairs(vim.tbl_extend("error", key.keys, { [keys.plug(key)] = { "n", "i" } })) do
      for mode in vim.iter({ modes }):flatten() do
        local rhs = key.keys[lhs] and keys.plug(key) or key.run
        mappings[#mappings + 1] = { mode = mode, lhs = lhs, rhs = rhs, description = key.description }
      end
    end
  end
  return mappings
end

---@param mapping pivi.LentMapping
---@return boolean # whether the current buffer still has it
local function stands(mapping)
  local present = vim.fn.maparg(mapping.lhs, mapping.mode, false, true)
  return present.buffer == 1 and present.desc == mapping.description
end

---@param mapping pivi.LentMapping
local function cover(mapping)
  local own = vim.fn.maparg(mapping.lhs, mapping.mode, false, true)
  mapping.covered = own.buffer == 1 and own or nil
  vim.keymap.set(mapping.mode, mapping.lhs, mapping.rhs, { buffer = 0, desc = mapping.description, nowait = true })
end

---@param mapping pivi.LentMapping
local function uncover(mapping)
  if stands(mapping) then
    vim.keymap.del(mapping.mode, mapping.lhs, { buffer = 0 })
    vim.tbl_map(vim.fn.mapset, { mapping.covered })
  end
end

---@param buf integer
---@param mappings pivi.LentMapping[]
---@param act fun(mapping: pivi.LentMapping) runs with that buffer as the current one
local function for_each(buf, mappings, act)
  vim.api.nvim_buf_call(buf, function()
    vim.iter(mappings):each(act)
  end)
end

---Gives a buffer a set of keys for a while.
---@param buf integer
---@param set pivi.KeySet
---@return fun() give_back
function M.lend(buf, set)
  loans[buf] = loans[buf] or {}
  local loan = loans[buf][set] or { holders = 0, mappings = mappings_of(set) }
  if loan.holders == 0 then
    for_each(buf, loan.mappings, cover)
  end
  loans[buf][set] = loan
  loan.holders = loan.holders + 1
  return function()
    loan.holders = loan.holders - 1
    if loan.holders == 0 then
      loans[buf][set] = nil
      loans[buf] = next(loans[buf]) and loans[buf] or nil
      if vim.api.nvim_buf_is_valid(buf) then
        for_each(buf, loan.mappings, uncover)
      end
    end
  end
end

---Covers what has been mapped over lent keys since, as by a language server's `on_attach`.
---@param buf integer
---@param set pivi.KeySet on loan to it
function M.renew(buf, set)
  for_each(buf, loans[buf][set].mappings, function(mapping)
    if not stands(mapping) then
      cover(mapping)
    end
  end)
end

return M
