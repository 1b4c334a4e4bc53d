-- The file that a path in a call stands for. The companion stores Pi's own answer with the result.
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

local MAX_NAME_BYTES = 255
local ANY_SPACE = [=[[ \u00a0\u2000-\u200a\u202f\u205f\u3000]]=]

---@param name string
---@return vim.regex # finds it with other spaces, a curly apostrophe or decomposed accents
local function lookalike(name)
  local pattern = name:gsub("[^\128-\191][\128-\191]*", function(character)
    if vim.fn.match(character, ANY_SPACE) == 0 then
      return ANY_SPACE
    elseif character == "'" then
      return "['’]"
    end
    return #character > 1 and ("[[=%s=]]"):format(character) or ("\\%%x%02x"):format(character:byte())
  end)
  return vim.regex([[\C\Z^]] .. pattern .. "$")
end

---@param path string absolute
---@return string? # it, or else a file whose path looks the same
local function existing(path)
  if vim.uv.fs_lstat(path) then
    return path
  end
  local name = vim.fs.basename(path)
  local folder = #name <= MAX_NAME_BYTES and path:find("[ '\128-\255]") and existing(vim.fs.dirname(path))
  if not folder then
    return nil
  end
  local pattern = lookalike(name)
  for entry in vim.fs.dir(folder) do
    if pattern:match_str(entry) then
      return vim.fs.joinpath(folder, entry)
    end
  end
end

---A call that still streams, or that Pi's terminal stored, has no answer. Its file is the likeliest that exists.
---@param call pivi.Call
---@param written string a path among its arguments
---@param cwd string
---@return string # absolute
function M.of(call, written, cwd)
  local answers = call.details and call.details.located
  local answer = type(answers) == "table" and text.of(answers[written]) or ""
  local plain = paths.resolve(answer ~= "" and answer or written, cwd)
  if answer ~= "" or not written:find("[@ '\128-\255]") or written:find("%z") or vim.fn.bufloaded(plain) == 1 then
    return plain
  end
  return existing(plain) or existing(paths.resolve((written:gsub("^@", "")), cwd)) or plain
end

return M
