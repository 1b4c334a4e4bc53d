-- The kinds of agent. How the Pi of each is started, and what it may do, is decided here.

---@class pivi.Agent
---@field name "work"|"help"|"inline" as the companion and saved drafts know it
---@field title? string stands in for a session's number and name
---@field stored boolean Pi keeps its conversation in a file, so it can be resumed, forked and renamed
---@field tools? string[] the flags that fix its tools; without them it has the user's
---@field companion boolean it loads pivi's extension, and so can call the editor
---@field read_only boolean
---@field after_exit? string what the user can do once its Pi has ended

---@type table<"work"|"help"|"inline", pivi.Agent>
return {
  work = {
    name = "work",
    stored = true,
    companion = true,
    read_only = false,
    after_exit = ":Pi restart goes on",
  },
  help = {
    name = "help",
    title = "help",
    stored = false,
    tools = { "--no-mcp", "--tools", "read,grep,find,ls,nvim_help,nvim_buffers,nvim_diagnostics" },
    companion = true,
    read_only = true,
    after_exit = ":Pi help starts anew",
  },
  inline = {
    name = "inline",
    stored = false,
    tools = { "--no-mcp", "--no-tools" },
    companion = false,
    read_only = true,
  },
}
