-- How a key is mapped, and listed for `g?`.
local viewer = require("pivi.ui.viewer")

local M = {}

---@class pivi.Key
---@field name string of its `<Plug>(pivi-NAME)` mapping
---@field keys table<string, string|string[]> default keys, with their modes
---@field description string
---@field when? fun(): boolean the default key keeps its usual meaning unless this holds

---@class pivi.BoundKey: pivi.Key
---@field run fun()

---@class pivi.KeySet
---@field name string as `g?` calls it
---@field keys pivi.BoundKey[]

---@param key pivi.Key
---@return string
function M.plug(key)
  return ("<Plug>(pivi-%s)"):format(key.name)
end

---@param buf integer
---@param key pivi.Key
---@param run fun()
---@param only_plug? boolean leaves the default keys out
function M.map(buf, key, run, only_plug)
  local plug = M.plug(key)
  vim.keymap.set({ "n", "x", "o", "i" }, plug, run, { buffer = buf, desc = key.description })
  for lhs, modes in pairs(only_plug and {} or key.keys) do
    local rhs = key.when and function()
      return key.when() and plug or lhs
    end
    vim.keymap.set(modes, lhs, rhs or plug, { buffer = buf, desc = key.description, expr = rhs ~= nil, nowait = true })
  end
end

---@param buf integer
---@param keys pivi.Key[]
function M.unmap(buf, keys)
  local plugs = vim.tbl_map(M.plug, keys)
  for _, mode in ipairs({ "n", "x", "o", "i" }) do
    for _, mapping in ipairs(vim.api.nvim_buf_get_keymap(buf, mode)) do
      local own = vim.list_contains(plugs, mapping.lhs) or vim.list_contains(plugs, mapping.rhs) and mapping.desc
      if own then
        vim.api.nvim_buf_del_keymap(buf, mode, mapping.lhs)
      end
    end
  end
end

---Lists keys as they are mapped now in the current buffer.
---@param part string
---@param keys pivi.Key[]
---@param width integer of the keys' column; a longer list of keys gets a row of its own
---@param note? [string, string] a last row, for what Neovim's own keys do there
function M.show(part, keys, width, note)
  local rows = {}
  local mappings = vim.list_extend(vim.api.nvim_buf_get_keymap(0, "n"), vim.api.nvim_buf_get_keymap(0, "i"))
  for _, key in ipairs(keys) do
    local names = {}
    for _, mapping in ipairs(mappings) do
      if
        not vim.startswith(mapping.lhs, "<Plug>") and (mapping.rhs == M.plug(key) or mapping.desc == key.description)
      then
        names[mapping.lhs:gsub("^<C%-(%u)>$", function(letter)
          return ("<C-%s>"):format(letter:lower())
        end)] =
          true
      end
    end
    names = vim.tbl_keys(names)
    table.sort(names)
    local is_default = key.keys ~= nil
    rows[#rows + 1] = { (names[1] or is_default) and table.concat(names, " ") or M.plug(key), key.description }
  end
  rows[#rows + 1] = note
  local lines = {}
  for _, row in ipairs(rows) do
    local names = row[1]
    if #names > width and names:find(" ") then
      lines[#lines + 1] = " " .. names
      names = ""
    end
    lines[#lines + 1] = (" %s%s %s"):format(names, (" "):rep(width - #names), row[2])
  end
  viewer.float("Keys of the " .. part, lines)
end

---Adds the key that lists the others, and those in `b:pivi_more_keys`.
---@param name string
---@param keys pivi.BoundKey[]
---@param note? [string, string] as for `show`
---@param others? pivi.Key[] listed too, but mapped elsewhere
---@return pivi.KeySet
function M.with_list(name, keys, note, others)
  local function list()
    local own = vim.list_extend(vim.list_slice(keys), others or {})
    M.show(name, vim.list_extend(own, vim.b.pivi_more_keys or {}), 13, note)
  end
  keys[#keys + 1] = { name = "keys", keys = { ["g?"] = "n" }, description = "List these keys", run = list }
  return { name = name, keys = keys }
end

return M
