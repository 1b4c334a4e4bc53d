-- Turns the mentions in a message into attachments. The text alone says what is attached, so a message that goes
-- back to the prompt brings its attachments with it.
local buffers = require("pivi.workspace.buffers")
local envelope = require("pivi.conversation.envelope")
local file = require("pivi.attach.file")
local image = require("pivi.attach.image")
local mentions = require("pivi.attach.mentions")
local paths = require("pivi.paths")
local reports = require("pivi.attach.reports")
local text = require("pivi.text")

local M = {}

local MAX_TEXT_BYTES, MAX_TOTAL_BYTES, MAX_ATTACHMENTS = 2 ^ 20, 64 * 2 ^ 20, 100

---@class pivi.Mentioned what a mention names
---@field kind "text"|"image"|"folder"|"report"
---@field name string
---@field path string
---@field buf? integer
---@field content? string once it is read, for its other ranges

---@class pivi.Parcel
---@field block? string to follow the message's text
---@field images? pivi.Image[]
---@field has_text? boolean
---@field problem? string why the message cannot go

---@param mention pivi.Mention
---@param cwd string
---@return pivi.Mentioned?
function M.look_up(mention, cwd)
  local name, path = mention.name, paths.resolve(mention.name, cwd)
  local number = tonumber(name:match("^#(%d%d?%d?%d?%d?%d?)$"))
  if reports[name:match("^:(.*)")] then
    return { kind = "report", name = name:sub(2), path = name }
  elseif number and number > 0 and vim.api.nvim_buf_is_loaded(number) then
    return { kind = "text", name = buffers.name(number, cwd), path = name, buf = number }
  end
  local target, stat = { name = paths.shorten(path, cwd), path = path }, vim.uv.fs_stat(path)
  if image.is_image(path) then
    target.kind = "image"
  elseif mention.pasted then
    return nil
  elseif stat and stat.type == "directory" then
    -- Without a slash, `@test` is more likely a decorator than the folder of that name.
    target.kind = name:find("[^/]/") and "folder" or nil
  else
    target.buf = buffers.find(path)
    target.kind = (stat or target.buf and vim.bo[target.buf].modified) and "text" or nil
  end
  return target.kind and target or nil
end

---@param target pivi.Mentioned
---@param mention pivi.Mention
---@param cwd string
---@return pivi.Attachment?
---@return string? problem
local function take(target, mention, cwd)
  local attachment, problem
  if mention.first and target.kind ~= "text" then
    problem = "has no lines to choose from"
  elseif target.kind == "report" then
    attachment, problem = reports[target.name].take(cwd, MAX_TEXT_BYTES)
    if not attachment then
      return nil, problem
    end
  elseif target.kind == "image" then
    attachment = { name = target.name, about = "image" }
    attachment.image, problem = image.read(target.path)
  elseif target.kind == "folder" then
    attachment = file.listing(target)
  else
    attachment, problem = file.text(target, mention)
  end
  if attachment and #(attachment.text or "") >= MAX_TEXT_BYTES then
    problem = ("is larger than %d MB"):format(MAX_TEXT_BYTES / 2 ^ 20)
      .. (target.kind == "text" and "; add a range, as in :1-200" or "")
  end
  if problem then
    return nil,
      ("%s %s"):format(text.one_line(target.kind == "report" and "the " .. target.name or target.name), problem)
  end
  return attachment
end

---@param mention pivi.Mention one that names nothing
---@return boolean # whether it is a slip, and no handle, decorator or package
local function looks_like_file(mention)
  local name = mention.name
  return not mention.pasted
    and (
      mention.quoted
      or mentions.has_image_ending(name)
      or (name:find("%.%w+$") ~= nil and vim.filetype.match({ filename = name }) ~= nil)
    )
end

---@param attachments pivi.Attachment[]
---@return pivi.Parcel
local function wrap(attachments)
  local images = {}
  for _, attachment in ipairs(attachments) do
    images[#images + 1] = attachment.image
  end
  return {
    block = attachments[1] and envelope.write(attachments),
    images = images[1] and images,
    has_text = #attachments > #images,
  }
end

---Reads all that a text mentions, as it is now.
---@param words string
---@param cwd string
---@return pivi.Parcel
---@return string? missing the first mention that looks like a file and names none
function M.gather(words, cwd)
  local attachments, targets, seen, bytes, missing = {}, {}, {}, 0, nil
  for _, mention in ipairs(mentions.find(text.lines(words))) do
    local spelling = (mention.pasted and "" or "@") .. mention.name
    if targets[spelling] == nil then
      targets[spelling] = M.look_up(mention, cwd) or false
    end
    local target = targets[spelling]
    local key = target and table.concat({ target.path, mention.first or 0, mention.last or 0 }, ":")
    if not target then
      missing = missing or looks_like_file(mention) and text.one_line(mention.name) or nil
    elseif not seen[key] then
      local attachment, problem = take(target, mention, cwd)
      if not attachment then
        return { problem = problem }
      end
      seen[key], attachments[#attachments + 1] = true, attachment
      bytes = bytes + (attachment.image and #attachment.image.data * 3 / 4 or #attachment.text)
      if #attachments > MAX_ATTACHMENTS or bytes > MAX_TOTAL_BYTES then
        local limits = "a message takes at most %d attachments, of %d MB together"
        return { problem = limits:format(MAX_ATTACHMENTS, MAX_TOTAL_BYTES / 2 ^ 20) }
      end
    end
  end
  return wrap(attachments), missing
end

---@type string? the last message that was held back for naming no file
local questioned

---Like `gather`, for a message that is being sent. A name that is no file may be meant, so it is refused only once.
---@param words string
---@param cwd string
---@return pivi.Parcel
function M.pack(words, cwd)
  local parcel, missing = M.gather(words, cwd)
  if missing and questioned ~= words then
    questioned = words
    return { problem = missing .. " does not exist; send again to leave it as text" }
  end
  return parcel
end

return M
