-- What the keys of `:Pi changes` do.
local buffers = require("pivi.workspace.buffers")
local comments = require("pivi.features.history.comments")
local compare = require("pivi.ui.diff")
local events = require("pivi.session.events")
local merge = require("pivi.workspace.checkpoints.merge")
local notify = require("pivi.base.notify")
local paths = require("pivi.base.paths")
local registry = require("pivi.session.registry")
local source = require("pivi.ui.source")
local take_back = require("pivi.features.history.take_back")

local M = {}

---@class pivi.Spot where the cursor is on the page
---@field diff pivi.FileDiff
---@field offset? integer among its lines; none on its name

---@param diff pivi.FileDiff
---@param offset? integer
---@return string # the same on every page that has this line
function M.comment_key(diff, offset)
  return diff.path .. "\n" .. (diff.lines[offset] or ""):gsub("^(.) *", "%1")
end

---@param spot pivi.Spot
---@return integer # in the text that Pi left
local function line_of(spot)
  return spot.diff.places[spot.offset] or (spot.diff.hunks[1] or { line = 1 }).line
end

---@param spot pivi.Spot
---@return integer # where that is in the file's buffer now
local function line_now(spot)
  local line = line_of(spot)
  local new = spot.diff.new
  local buf = new and buffers.load(spot.diff.path)
  local shift = 0
  for _, span in ipairs(new and buf and merge.spans(new.text, buffers.text(buf)) or {}) do
    shift = shift + (span.stop < line and #span.lines - (span.stop - span.start) or 0)
  end
  return math.max(line + shift, 1)
end

---@param spot pivi.Spot
---@return pivi.DiffHunk? # the nearest; none on the file's name
local function hunk_at(spot)
  local nearest
  local least = math.huge
  for _, hunk in ipairs(spot.offset and spot.diff.hunks or {}) do
    local distance = math.max(hunk.first - spot.offset, spot.offset - hunk.last, 0)
    nearest = distance < least and hunk or nearest
    least = math.min(distance, least)
  end
  return nearest
end

---@param session pivi.Session
---@param spot pivi.Spot
---@param repaint fun()
local function comment_on(session, spot, repaint)
  local own = comments.of(session)
  local key = M.comment_key(spot.diff, spot.offset)
  local sign, content = (spot.diff.lines[spot.offset] or ""):match("^([ +-]) *%d+ (.*)$")
  local place = paths.label(session.workspace.root, spot.diff.path) .. (sign and ":" .. line_now(spot) or "")
  vim.ui.input({ prompt = ("Comment on %s: "):format(place), default = (own:find(key) or {}).words }, function(words)
    if words then
      own:set({ key = key, place = place, code = sign and sign .. content, words = vim.trim(words) })
      repaint()
    end
  end)
end

---@param session pivi.Session
---@param close fun()
---@return nil
local function send_comments(session, close)
  local own = comments.of(session)
  if not own.list[1] then
    return notify.info("there is no comment to send; c writes one")
  elseif session:is("ended") then
    return notify.warn("this session's Pi is not running")
  end
  close()
  registry.activate(session)
  events.emit("subcommand", session, "ask", own:message())
  own:clear()
end

---@param lines integer[] in order
---@param step 1|-1
---@param scroll string keys that follow the jump
---@return pivi.PageAction
local function jumping(lines, step, scroll)
  return function(line)
    local found = (step > 0 and vim.iter(lines) or vim.iter(lines):rev()):find(function(other)
      return (other - line) * step > 0
    end)
    if found then
      vim.cmd(("normal! %dG%s"):format(found, scroll))
    end
  end
end

---@param sections pivi.Section[]
---@return table<string, pivi.PageAction>
local function motions(sections)
  local headings = {}
  local hunks = {}
  for _, section in ipairs(sections) do
    headings[#headings + 1] = not section.diff.lost and section.heading or nil
    for _, hunk in ipairs(section.diff.hunks) do
      hunks[#hunks + 1] = section.heading + hunk.first
    end
  end
  return {
    ["next-entry"] = jumping(headings, 1, "zt"),
    ["previous-entry"] = jumping(headings, -1, "zt"),
    ["next-hunk"] = jumping(hunks, 1, "zz"),
    ["previous-hunk"] = jumping(hunks, -1, "zz"),
  }
end

---@param session pivi.Session
---@param sections pivi.Section[]
---@param folders pivi.FileSteps[] that their changes made or removed
---@return table<string, pivi.PageAction>
function M.of(session, sections, folders)
  ---@param act fun(spot: pivi.Spot, close: fun(), repaint: fun())
  ---@return pivi.PageAction
  local function on_file(act)
    return function(line, close, repaint)
      for _, section in ipairs(sections) do
        local offset = line - section.heading
        if line == section.listed or offset >= 0 and offset <= #section.diff.lines then
          return act({ diff = section.diff, offset = offset > 0 and offset or nil }, close, repaint)
        end
      end
      notify.info("put the cursor on a file")
    end
  end
  ---@param whole boolean
  ---@param again boolean
  ---@return pivi.PageAction
  local function taking_back(whole, again)
    return on_file(function(spot, _, repaint)
      local hunk = not whole and hunk_at(spot) or nil
      local diffs = vim.iter(sections):map(function(section)
        return (section.diff == spot.diff or not hunk and section.diff.path == spot.diff.path) and section.diff or nil
      end)
      take_back.run(session, { diffs = diffs:totable(), hunk = hunk }, folders, again)
      repaint()
    end)
  end
  return vim.tbl_extend("error", motions(sections), {
    open = on_file(function(spot, close)
      close()
      source.open({ path = spot.diff.path, line = line_now(spot) })
    end),
    diff = on_file(function(spot)
      local sides = { before = spot.diff.before, after = spot.diff.after, first_change = line_of(spot) }
      compare.side_by_side(spot.diff.path, session.workspace.root, sides)
    end),
    ["take-back"] = taking_back(false, false),
    ["take-back-file"] = taking_back(true, false),
    ["bring-back"] = taking_back(false, true),
    ["bring-back-file"] = taking_back(true, true),
    comment = on_file(function(spot, _, repaint)
      comment_on(session, spot, repaint)
    end),
    send = function(_, close)
      send_comments(session, close)
    end,
  })
end

return M
