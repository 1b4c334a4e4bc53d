-- The block in which attachments follow a message's text. Sessions store it, so it is read back as well as written.
local fences = require("pivi.base.fences")
local text = require("pivi.base.text")

local M = {}

M.OPENING = '\n\n<attachments v="1">\n'
local CLOSING = "</attachments>"
-- An opening may be the user's own words. Trying each of thousands would take quadratic time.
local MAX_OPENINGS = 20

---@class pivi.Image as Pi takes and stores it
---@field type "image"
---@field mimeType string
---@field data string base64

---@class pivi.Attachment
---@field shows? pivi.ShownFile
---@field name string
---@field about string such as "12 lines, unsaved"; it holds no bracket
---@field text? string none for an image, which goes beside the text
---@field filetype? string
---@field image? pivi.Image

---@param attachments pivi.Attachment[]
---@return string
function M.write(attachments)
  local parts = {}
  for _, attachment in ipairs(attachments) do
    local heading = ("%s (%s)"):format(text.one_line(attachment.name, 1000), attachment.about)
    parts[#parts + 1] = attachment.text and heading .. ":\n" .. fences.around(attachment.text, attachment.filetype)
      or heading
  end
  return M.OPENING .. table.concat(parts, "\n") .. "\n" .. CLOSING
end

---@param message string
---@param at integer just after an opening
---@return pivi.Attachment[]?
---@return string? remarks
local function read_from(message, at)
  local attachments = {}
  while true do
    local heading, after = message:match("^([^\n]*)\n?()", at)
    if heading == CLOSING then
      local remarks = message:sub(after)
      return not remarks:gsub("\n%[Image[^\n]*%]", ""):find("[^\n]") and attachments or nil, remarks
    end
    local name, about, colon = heading:match("^(.*) %(([^()]*)%)(:?)$")
    if not name then
      return nil
    end
    local attachment = { name = name, about = about }
    attachments[#attachments + 1] = attachment
    at = after
    if colon == ":" then
      local fence, filetype, start = message:match("^(```+)([%w_]*)\n()", at)
      local stop = fence and message:find("\n" .. fence .. "\n", start, true)
      if not stop then
        return nil
      end
      attachment.text = message:sub(start, stop - 1)
      attachment.filetype = filetype
      at = stop + #fence + 2
    end
  end
end

---@param message string
---@return string words what the user wrote
---@return pivi.Attachment[]
---@return string remarks what Pi added about images that it changed or left out
function M.read(message)
  local start = 0 ---@type integer?
  for _ = 1, MAX_OPENINGS do
    start = message:find(M.OPENING, start + 1, true)
    if not start then
      break
    end
    local attachments, remarks = read_from(message, start + #M.OPENING)
    if attachments and attachments[1] then
      return message:sub(1, start - 1), attachments, remarks or ""
    end
  end
  return message, {}, ""
end

---@param image pivi.Image
---@return string # such as "PNG, 12 KB"
local function describe(image)
  local kilobytes = #image.data * 3 / 4 / 1024
  local size = kilobytes < 1000 and ("%d KB"):format(math.ceil(kilobytes)) or ("%.1f MB"):format(kilobytes / 1024)
  return ("%s, %s"):format(text.one_line(image.mimeType:gsub("^image/", ""):upper(), 20), size)
end

---@param attachments pivi.Attachment[]
---@param images pivi.Image[] as Pi kept them
---@return pivi.Entry[]
function M.entries(attachments, images)
  local list = {}
  local names = {}
  for _, attachment in ipairs(attachments) do
    if attachment.text then
      list[#list + 1] = vim.tbl_extend("error", attachment, { kind = "attachment" })
    else
      names[#names + 1] = attachment.name
    end
  end
  for position, image in ipairs(images) do
    -- Pi does not say which image it left out.
    local name = #names == #images and names[position] or "Image"
    list[#list + 1] = { kind = "attachment", name = name, about = describe(image), text = "", image = image }
  end
  return list
end

return M
