-- A stored message as a draft again.
local attach = require("pivi.features.attach")
local entries = require("pivi.session.conversation.entries")
local image = require("pivi.features.attach.image")
local mentions = require("pivi.features.attach.mentions")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

---Its mentions are read anew when it is sent. An image that no file holds any more is mentioned as a copy.
---@param session pivi.Session
---@param content any of a user's message
---@return string
function M.draft_of(session, content)
  local list = entries.from_message({ role = "user", content = content }) --[[@as pivi.Attached[] ]]
  local lines = text.lines(list[1].text)
  local copies = {}
  local found_one = false
  for _, entry in ipairs(list) do
    local path = entry.image and paths.resolve(entry.name, session.workspace.root)
    copies[#copies + 1] = path and not image.is_image(path) and { of = path, path = image.save(entry.image) } or nil
  end
  for mention in vim.iter(mentions.find(lines)):rev() do
    local path = paths.resolve(mention.name, session.workspace.root)
    local line = lines[mention.row + 1]
    found_one = found_one or (attach.look_up(mention, session.workspace.root) or {}).kind == "image"
    for _, copy in ipairs(copies) do
      if copy.path and copy.of == path then
        copy.placed = true
        lines[mention.row + 1] = line:sub(1, mention.start) .. mentions.write(copy.path) .. line:sub(mention.stop + 1)
      end
    end
  end
  -- Images with no name came from another front end, unless the text names some.
  for _, copy in ipairs(found_one and {} or copies) do
    lines[#lines + 1] = copy.path and not copy.placed and mentions.write(copy.path) or nil
  end
  return table.concat(lines, "\n")
end

return M
