-- Turns the mentions in a message into attachments. The text alone says what is attached, so a message that goes
-- back to the prompt brings its attachments with it.
local buffers = require("pivi.workspace.buffers")
local envelope = require("pivi.session.conversation.envelope")
local file = require("pivi.features.attach.file")
local image = require("pivi.features.attach.image")
local mentions = require("pivi.features.attach.mentions")
local paths = require("pivi.base.paths")
local reports = require("pivi.features.attach.reports")
local text = require("pivi.base.text")

local M = {}

local MAX_TEXT_BYTES = 2 ^ 20
local MAX_TOTAL_BYTES = 64 * 2 ^ 20
local MAX_ATTACHMENTS = 100
-- Neovim's filetypes would also take in @mock.patch, @gnu.org and @scope/package@1.2.3.
local COMMON_ENDINGS = vim.split(
  "c cc cpp cs css csv dart ex go h hpp hs html java js json jsx kt lua md mjs nix php py rb rs scss sh sql svelte "
    .. "swift tex toml ts tsx txt vim vue xml yaml yml zig",
  " "
)

---@class pivi.Mentioned what a mention names
---@field kind "text"|"image"|"folder"|"report"
---@field name string
---@field path string
---@field buf? integer
---@field content? string once it is read, for its other ranges

---@param mention pivi.Mention
---@param cwd string
---@return pivi.Mentioned?
function M.look_up(mention, cwd)
  local name = mention.name
  local path = paths.resolve(mention.name, cwd)
  local number = tonumber(name:match("^#(%d%d?%d?%d?%d?%d?)$"))
  if reports[name:match("^:(.*)")] then
    return { kind = "report", name = name:sub(2), path = name }
  elseif number and number > 0 and vim.api.nvim_buf_is_loaded(number) then
    return { kind = "text", name = buffers.name(number, cwd), path = name, buf = number }
  end
  local target = { name = paths.shorten(path, cwd), path = path }
  local stat = vim.uv.fs_stat(path)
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
---@param cwd string
---@return boolean # whether it is a slip, and no handle, decorator, string or package
local function looks_like_file(mention, cwd)
  local name = mention.name
  -- In @scope/package/index.js and @/views/Home.vue, the first folder is none of the user's.
  local folder = name:match("^/?[^/]+/")
  return not mention.pasted
    and (mentions.has_image_ending(name) or vim.list_contains(COMMON_ENDINGS, name:lower():match("%.(%w+)$")))
    and (not folder or vim.uv.fs_stat(paths.resolve(folder, cwd)) ~= nil)
end

---@param attachments pivi.Attachment[]
---@param has_pasted? boolean
---@return pivi.Attachments
local function wrap(attachments, has_pasted)
  local images = {}
  local files = {}
  for _, attachment in ipairs(attachments) do
    images[#images + 1] = attachment.image
    files[#files + 1] = attachment.shows
  end
  return {
    block = attachments[1] and envelope.write(attachments),
    images = images[1] and images,
    files = files,
    has_text = #attachments > #images,
    has_pasted = has_pasted,
  }
end

---Reads all that a text mentions, as it is now.
---@param words string
---@param cwd string
---@return pivi.Attachments
---@return string? missing the first mention that looks like a file and names none
function M.gather(words, cwd)
  local attachments = {}
  local targets = {}
  local seen = {}
  local bytes = 0
  local missing
  local has_pasted
  for _, mention in ipairs(mentions.find(text.lines(words))) do
    local spelling = (mention.pasted and "" or "@") .. mention.name
    if targets[spelling] == nil then
      targets[spelling] = M.look_up(mention, cwd) or false
    end
    local target = targets[spelling]
    local key = target and table.concat({ target.path, mention.first or 0, mention.last or 0 }, ":")
    if not target then
      missing = missing or looks_like_file(mention, cwd) and text.one_line(mention.name) or nil
    elseif not seen[key] then
      local attachment, problem = take(target, mention, cwd)
      if not attachment then
        return { problem = problem }
      end
      seen[key] = true
      attachments[#attachments + 1] = attachment
      has_pasted = has_pasted or mention.pasted
      bytes = bytes + (attachment.image and #attachment.image.data * 3 / 4 or #attachment.text)
      if #attachments > MAX_ATTACHMENTS or bytes > MAX_TOTAL_BYTES then
        local limits = "a message takes at most %d attachments, of %d MB together"
        return { problem = limits:format(MAX_ATTACHMENTS, MAX_TOTAL_BYTES / 2 ^ 20) }
      end
    end
  end
  return wrap(attachments, has_pasted), missing
end

---@type string? the last message that was held back for naming no file
local questioned

---Like `gather`, for a message that is being sent. A name that is no file may be meant, so it is refused only once.
---@param words string
---@param cwd string
---@return pivi.Attachments
function M.pack(words, cwd)
  local attached, missing = M.gather(words, cwd)
  if missing and questioned ~= words then
    questioned = words
    return { problem = missing .. " does not exist; send again to leave it as text" }
  end
  return attached
end

return M
