-- Reads one branch of a stored session into a conversation, newest first, in slices.
local branches = require("pivi.session.stored.branch")
local conversations = require("pivi.session.conversation")
local scheduler = require("pivi.base.scheduler")

local M = {}

-- Pi rewrites a file of an older version as it starts.
M.CURRENT_VERSION = 3
-- These fill a window, so they are drawn before more is read.
local FIRST_ENTRIES = 100

---@class pivi.Source
---@field version integer
---@field previous fun(): (table|false|nil), string? the entry before the last one given; false for a line that is none
---@field close fun()

---@param file pivi.SessionFile
---@return pivi.Source
function M.from_file(file)
  return {
    version = file.header.version,
    previous = function()
      return file:previous_entry()
    end,
    close = function()
      file:close()
    end,
  }
end

---@param list table[] the entries as Pi hands them over, oldest first. It is emptied.
---@return pivi.Source
function M.from_list(list)
  local function previous()
    return table.remove(list)
  end
  return { version = M.CURRENT_VERSION, previous = previous, close = function() end }
end

---@param label string whom a failure is put down to
---@param source pivi.Source
---@param leaf? string|false
---@param done fun(problem: string?, branch: pivi.Branch)
---@return pivi.Conversation # which fills as the reading goes on
---@return fun() cancel
function M.start(label, source, leaf, done)
  local conversation = conversations.new()
  local branch = branches.new(source.version, function(stored)
    conversation:prepend_stored(stored)
  end, leaf)
  conversation.loading = true
  local job = scheduler.job(label, "restore", function(spent)
    local shown = conversation.last - conversation.first
    repeat
      local stored, problem = source.previous()
      problem = stored and branch:take(stored) or problem
      if problem or stored == nil then
        problem = problem or branch:finish()
        source.close()
        conversation:finish_loading()
        done(problem, branch)
        return false
      end
    until spent() or shown < FIRST_ENTRIES and conversation.last - conversation.first >= FIRST_ENTRIES
    return true
  end)
  job:request()
  return conversation, function()
    job:cancel()
    source.close()
    conversation.loading = false
  end
end

return M
