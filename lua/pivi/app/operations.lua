-- What a companion may ask of the editor.

---@class pivi.Caller
---@field read_only boolean
---@field left_ms number until the call's deadline
---@field reply fun(result: any, refusal?: string) for an operation that answers later
---@field cancelled fun(): boolean whether nobody waits for an answer any more
---@field on_cancel fun(action: fun()) for one that answers later; the action may run in a fast callback

---@class pivi.Operation
---@field run fun(args: table, caller: pivi.Caller): any, string? a result, or nil and a refusal; neither to reply later
---@field reads_only? true it changes no text and no window, so it need not wait out a locked editor
---@field at_once? true it runs in the socket's fast callback, so that a prompt in the editor does not hold it up
---@field for_help? true the help agent's token allows it

---@param module string
---@param name string
---@return fun(args: table, caller: pivi.Caller): any, string?
local function from(module, name)
  return function(args, caller)
    return require(module)[name](args, caller)
  end
end

---@type table<any, pivi.Operation>
return {
  note = { run = from("pivi.features.editor_tools.note", "write"), reads_only = true },
  read = { run = from("pivi.workspace.file_tools", "read"), reads_only = true, for_help = true },
  trust = { run = from("pivi.features.extension_ui.trust", "ask"), reads_only = true },
  ask_before = { run = require("pivi.base.config").ask_before, at_once = true },
  checkout = { run = from("pivi.workspace.file_tools", "checkout") },
  edit = { run = from("pivi.workspace.file_tools", "edit") },
  write = { run = from("pivi.workspace.file_tools", "write") },
  is_unsaved = { run = from("pivi.workspace.unsaved", "has"), reads_only = true, for_help = true },
  unsaved_texts = { run = from("pivi.workspace.unsaved", "texts"), reads_only = true, for_help = true },
  nvim_buffers = { run = from("pivi.features.editor_tools.lists", "buffers"), reads_only = true, for_help = true },
  nvim_diagnostics = {
    run = from("pivi.features.editor_tools.lists", "diagnostics"),
    reads_only = true,
    for_help = true,
  },
  nvim_help = { run = from("pivi.features.help.docs", "look_up"), reads_only = true, for_help = true },
  nvim_open = { run = from("pivi.features.editor_tools.open", "run") },
  nvim_findings = { run = from("pivi.features.editor_tools.findings", "hand_over") },
  lsp_query = { run = from("pivi.features.lsp.query", "run") },
  lsp_rename = { run = from("pivi.features.lsp.rename", "plan") },
  lsp_watch = { run = from("pivi.features.lsp.errors", "watch"), reads_only = true },
  lsp_errors = { run = from("pivi.features.lsp.errors", "report"), reads_only = true },
  nvim_lua = { run = from("pivi.features.editor_tools.lua", "run") },
}
