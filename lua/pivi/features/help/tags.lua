-- The help tags of Neovim and of installed plugins. Files are read directly, so no buffer is loaded.
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

local MAX_FILE_BYTES = 16 * 1024 * 1024
local NEAR_MATCHES = 15

---@param path string
---@return string[]
function M.lines(path)
  return text.lines(text.without_bom(text.plain(paths.read(path, MAX_FILE_BYTES) or "")))
end

---@param lines string[] of a help file
---@return table<string, integer> # the line of each tag; examples define none
function M.defined_in(lines)
  local found = {}
  local in_example = false
  for number, line in ipairs(lines) do
    in_example = in_example and not line:find("^%S")
    if not in_example and line:find("*", 1, true) then
      for tag in (" " .. line .. " "):gmatch("%f[%S]%*([^%s*|]+)%*%f[%s]") do
        found[tag] = found[tag] or number
      end
    end
    in_example = in_example or line:find("^>%w*$") ~= nil or line:find(" >%w*$") ~= nil
  end
  return found
end

---A plugin's tags file may be missing or stale, so only Neovim's own is trusted.
---@return table<string, string> # the file of each tag
function M.index()
  local index = {}
  local own = vim.fs.normalize(vim.env.VIMRUNTIME .. "/doc")
  for _, line in ipairs(M.lines(own .. "/tags")) do
    local tag, file = line:match("^([^\t]+)\t([^\t]+)\t")
    if tag then
      index[tag] = own .. "/" .. file
    end
  end
  local indexed = next(index) and own
  local files = vim.api.nvim_get_runtime_file("doc/*.txt", true)
  vim.list_extend(files, vim.fn.globpath(vim.o.packpath, "pack/*/opt/*/doc/*.txt", true, true))
  for _, path in ipairs(vim.tbl_map(vim.fs.normalize, files)) do
    for tag in pairs(vim.fs.dirname(path) ~= indexed and M.defined_in(M.lines(path)) or {}) do
      index[tag] = index[tag] or path
    end
  end
  return index
end

---@param index table<string, string>
---@param wanted string
---@return string? # the tag, also when it was written without its quotes, colon or brackets
function M.resolve(index, wanted)
  local bare = wanted:match("^[|*`](.+)[|*`]$") or wanted
  local keys = bare:gsub("<[Cc]%-(.)>", function(key)
    return "CTRL-" .. key:upper() .. "_"
  end)
  local spellings = { wanted, bare, "'" .. bare .. "'", ":" .. bare, bare .. "()", (keys:gsub("_$", "")) }
  return vim.iter(spellings):find(function(tag)
    return index[tag] ~= nil
  end)
end

---Tags are ranked by the pairs of letters that they share with `wanted`, which forgives a typing error.
---@param index table<string, string>
---@param wanted string
---@return string[]
function M.near(index, wanted)
  wanted = wanted:lower()
  local letter_pairs = {}
  local scores = {}
  for position = 1, #wanted - 1 do
    letter_pairs[wanted:sub(position, position + 1)] = true
  end
  for tag in pairs(index) do
    local lower = tag:lower()
    local shared = 0
    for pair in pairs(letter_pairs) do
      shared = shared + (lower:find(pair, 1, true) and 1 or 0)
    end
    local score = 2 * shared / (#wanted + #lower) + (lower:find(wanted, 1, true) and 1 or 0)
    scores[tag] = score > 0.3 and score or nil
  end
  local tags = vim.tbl_keys(scores)
  table.sort(tags, function(a, b)
    return scores[a] > scores[b] or (scores[a] == scores[b] and a < b)
  end)
  return vim.list_slice(tags, 1, NEAR_MATCHES)
end

return M
