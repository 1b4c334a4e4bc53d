-- Pastes the clipboard's image into a draft, as a mention of the file that it is kept in.
local clipboard = require("pivi.features.attach.clipboard")
local mentions = require("pivi.features.attach.mentions")
local notify = require("pivi.base.notify")
local pasted = require("pivi.features.attach.pasted")
local scheduler = require("pivi.base.scheduler")
local spots = require("pivi.ui.prompt.spot")
local tasks = require("pivi.base.task")
local text = require("pivi.base.text")
local views = require("pivi.ui.views")

local M = {}

-- The keys that follow depend on the answer, so they wait for it, but no longer than this.
local ANSWER_MS = 1000
local NO_IMAGE = "the clipboard holds no image"

local reading = false
local told_of_tools = false

---@param done fun(path?: string, problem?: string) with neither if the clipboard holds no image
---@return nil
function M.take(done)
  local tools, problem = clipboard.tools()
  if problem then
    return done(nil, problem)
  end
  local arrived = scheduler.expect()
  tasks.start({ label = "editor" }, "read the clipboard", function(task)
    local path
    local content, failure = clipboard.read(task, tools)
    if content then
      path, failure = pasted.keep(content)
    end
    scheduler.outside(function()
      done(path, failure)
    end)
  end, arrived)
end

---@param problem? string
function M.complain(problem)
  notify.warn(text.one_line(problem or NO_IMAGE))
end

---@param session pivi.Session
---@param path string
local function insert(session, path)
  local gap = session.draft:text() == "" and "" or " "
  if vim.fn.mode() == "i" and vim.api.nvim_get_current_buf() == views.of(session).prompt.buf then
    gap = spots.here().before:find("%S$") and " " or ""
  end
  session.draft:insert(gap .. mentions.write(vim.fn.fnamemodify(path, ":~")) .. " ")
end

---@param session pivi.Session
---@param otherwise? fun() what the key does if there is no image; by default a message says so
function M.at_cursor(session, otherwise)
  if reading then
    return
  end
  local spot = spots.here()
  local waiting = true
  reading = true
  M.take(function(path, problem)
    reading = false
    if path then
      return insert(session, path)
    elseif not (otherwise and (waiting or spots.is_here(spot))) then
      return M.complain(problem)
    end
    -- One who never pastes images hears only once that it would not work.
    local lacks_tool = select(2, clipboard.tools()) ~= nil
    if problem and not (lacks_tool and told_of_tools) then
      told_of_tools = told_of_tools or lacks_tool
      M.complain(problem)
    end
    otherwise()
  end)
  local answered = vim.wait(ANSWER_MS, function()
    return not reading
  end, 1)
  waiting = false
  if not answered then
    notify.info("reading the clipboard…")
  end
end

return M
