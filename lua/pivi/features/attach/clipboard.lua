-- Reads an image from the system's clipboard, through that system's program. Neovim's providers carry only text.
local program = require("pivi.features.attach.program")

local M = {}

-- An image of 20 MB, as hexadecimal digits.
local MAX_BYTES = 41 * 1024 * 1024
local TYPES = { "image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp" }
local POWERSHELL = table.concat({
  "Add-Type -AssemblyName System.Windows.Forms, System.Drawing",
  "$image = [Windows.Forms.Clipboard]::GetImage()",
  "if ($image) { $bytes = New-Object IO.MemoryStream",
  "$image.Save($bytes, [Drawing.Imaging.ImageFormat]::Png)",
  "[Console]::Out.Write([Convert]::ToBase64String($bytes.ToArray())) }",
}, "; ")

---@class pivi.ClipboardTool
---@field name string of its program
---@field applies fun(): boolean
---@field types? string[] the arguments that list what the clipboard holds
---@field read fun(type?: string): string[] the arguments that print the image
---@field decode? fun(output: string): string?
---@field final? boolean if it lists no image, the next tool could only have a stale one

---@param name string
---@return fun(): boolean
local function with_variable(name)
  return function()
    return (vim.env[name] or "") ~= ""
  end
end

---@type pivi.ClipboardTool[]
local TOOLS = {
  {
    name = "osascript",
    applies = function()
      return vim.fn.has("mac") == 1
    end,
    read = function()
      return { "-e", "the clipboard as «class PNGf»" }
    end,
    decode = function(output)
      return (vim.text.hexdecode(output:match("data PNGf(%x+)") or ""))
    end,
  },
  {
    name = "powershell.exe",
    applies = with_variable("WSL_DISTRO_NAME"),
    read = function()
      return { "-NoProfile", "-NonInteractive", "-Command", POWERSHELL }
    end,
    decode = function(output)
      local decoded, content = pcall(vim.base64.decode, vim.trim(output))
      return decoded and content or nil
    end,
  },
  {
    name = "wl-paste",
    applies = with_variable("WAYLAND_DISPLAY"),
    types = { "--list-types" },
    read = function(type)
      return { "--no-newline", "--type", type }
    end,
    final = true,
  },
  {
    name = "xclip",
    applies = with_variable("DISPLAY"),
    types = { "-selection", "clipboard", "-t", "TARGETS", "-o" },
    read = function(type)
      return { "-selection", "clipboard", "-t", type, "-o" }
    end,
  },
}

---@return pivi.ClipboardTool[] usable
---@return string? problem if there is none
function M.tools()
  local wanted = {}
  local usable = {}
  for _, tool in ipairs(TOOLS) do
    if tool.applies() then
      wanted[#wanted + 1] = tool.name
      usable[#usable + 1] = vim.fn.executable(tool.name) == 1 and tool or nil
    end
  end
  if usable[1] then
    return usable
  elseif wanted[1] then
    return usable, ("pasting an image needs %s on PATH"):format(table.concat(wanted, " or "))
  end
  return usable, "no display, so no clipboard; mention the image's file instead"
end

---@param task pivi.Task
---@param tool pivi.ClipboardTool
---@param arguments string[]
---@return string? output nil if it failed, as some do when the clipboard is empty
---@return string? problem
local function run(task, tool, arguments)
  ---@type pivi.Output?
  local output
  task.await(function(go_on)
    local started = program.start({ tool.name, unpack(arguments) }, "/", MAX_BYTES, function(ended)
      output = ended
      go_on()
    end)
    if not started then
      go_on()
    end
  end)
  if not output then
    return nil, tool.name .. " cannot be started"
  elseif output.cut then
    return nil, "the clipboard's image is too large"
  elseif output.code == 124 then
    return nil, tool.name .. " did not answer"
  elseif output.code ~= 0 and (output.complaint:find("display") or output.complaint:find("connect")) then
    return nil, ("%s: %s"):format(tool.name, output.complaint:match("[^\n]*"))
  end
  return output.code == 0 and output.text or nil
end

---@param task pivi.Task
---@param tool pivi.ClipboardTool
---@return string|false|nil content false if the clipboard holds something else
---@return string? problem
local function read_with(task, tool)
  local type
  if tool.types then
    local listed, problem = run(task, tool, tool.types)
    if not listed then
      return nil, problem
    end
    local held = vim.split(listed, "%s+")
    type = vim.iter(TYPES):find(function(wanted)
      return vim.list_contains(held, wanted)
    end)
    if not type then
      return false
    end
  end
  local output, problem = run(task, tool, tool.read(type))
  local content = output and tool.decode and tool.decode(output) or not tool.decode and output
  return content ~= "" and content or nil, problem
end

---@param task pivi.Task
---@param tools pivi.ClipboardTool[]
---@return string? content nil with no problem if the clipboard holds no image
---@return string? problem
function M.read(task, tools)
  local first_problem
  for _, tool in ipairs(tools) do
    local content, problem = read_with(task, tool)
    if type(content) == "string" then
      return content
    elseif content == false and tool.final then
      return nil
    end
    first_problem = first_problem or problem
  end
  return nil, first_problem
end

return M
