-- Returns the ids of a session file's branch, oldest first, and any problem. An empty leaf is the file's last entry.
local branches = require("pivi.session.stored.branch")
local session_file = require("pivi.session.stored.file")

local path, leaf = ...
local file = assert(session_file.open(path))
local ids = {}
local branch = branches.new(file.header.version, function(entry)
  table.insert(ids, 1, entry.id)
end, leaf ~= "" and leaf or nil)
local problem
for entry in file.previous_entry, file do
  problem = problem or entry and branch:take(entry) or nil
end
file:close()
return { IDs = ids, Problem = problem or branch:finish() }
