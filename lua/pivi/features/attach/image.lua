-- Images: telling one by its content, reading it for Pi, and showing one that a conversation holds.
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")

local M = {}

local MAX_BYTES = 20 * 1024 * 1024
local SIGNATURES = {
  png = "^\137PNG\r\n\26\n",
  jpeg = "^\255\216\255",
  gif = "^GIF8[79]a",
  webp = "^RIFF....WEBP",
  bmp = "^BM....%z%z%z%z",
}

---@param content string
---@return string? format
local function format_of(content)
  for format, signature in pairs(SIGNATURES) do
    if content:find(signature) then
      return format
    end
  end
end

---@param content string
---@return string? format
---@return string? problem
function M.check(content)
  if #content > MAX_BYTES then
    return nil, ("is larger than %d MB"):format(MAX_BYTES / 2 ^ 20)
  end
  local format = format_of(content)
  return format, not format and "is damaged" or nil
end

---@param path string
---@return boolean
function M.is_image(path)
  local file = (vim.uv.fs_stat(path) or {}).type == "file" and io.open(path, "rb")
  if not file then
    return false
  end
  local start = file:read(12) or ""
  file:close()
  return format_of(start) ~= nil
end

---@param path string of an image
---@return pivi.Image?
---@return string? problem
function M.read(path)
  local content, problem = paths.read(path, MAX_BYTES)
  local format = content and format_of(content)
  if not content or not format then
    return nil, problem or "is no image"
  end
  return { type = "image", mimeType = "image/" .. format, data = vim.base64.encode(content) }
end

---Writes a stored image into Neovim's temporary folder, which goes when Neovim ends.
---@param image pivi.Image
---@return string? path
---@return string? problem
function M.save(image)
  local decoded, content = pcall(vim.base64.decode, image.data)
  -- The ending chooses the program that opens it, so it comes from the content, not from what a session file says.
  local format = decoded and format_of(content)
  if not format then
    return nil, "it is damaged"
  end
  local name = ("pivi-%s.%s"):format(vim.fn.sha256(image.data):sub(1, 12), format)
  local path = vim.fs.joinpath(vim.fs.dirname(vim.fn.tempname()), name)
  local file, problem = io.open(path, "wb")
  if not file then
    return nil, problem
  end
  file:write(content)
  file:close()
  return path
end

---Shows what the model got, whatever became of the file.
---@param image pivi.Image
function M.open(image)
  local path, problem = M.save(image)
  problem = problem or select(2, vim.ui.open(path --[[@as string]]))
  if problem then
    notify.warn("cannot show the image: " .. problem)
  end
end

return M
