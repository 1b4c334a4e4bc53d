-- What a companion may ask of the editor.
local config = require("pivi.base.config")
local screen = require("pivi.features.extension_ui.screen")

---@param module string
---@param name string
---@return fun(args: table, caller: pivi.SessionCaller): any, string?
local function from(module, name)
  return function(args, caller)
    return require(module)[name](args, caller)
  end
end

---@param args table
---@param caller pivi.SessionCaller
---@return table # with the late errors, so that a request costs no second call while there are none
local function note(args, caller)
  local facts = require("pivi.features.editor_tools.note").write(args, caller)
  local late = package.loaded["pivi.features.lsp.late"]
  return vim.tbl_extend("error", facts, { late = late and late.offer(caller.session) })
end

---@type table<any, pivi.Operation>
return {
  note = { run = note, reads_only = true },
  read = { run = from("pivi.workspace.file_tools", "read"), reads_only = true, for_read_only = true },
  trust = { run = from("pivi.features.extension_ui.trust", "ask"), reads_only = true },
  host_look = { run = screen.look, at_once = true },
  host_frame = { run = from("pivi.features.extension_ui.host", "frame") },
  host_draft = { run = from("pivi.features.extension_ui.host", "change_draft") },
  host_ask = { run = from("pivi.features.extension_ui.dialogs", "on_early_request"), reads_only = true },
  terminal = { run = from("pivi.features.extension_ui.program", "run") },
  ask_before = { run = config.ask_before, at_once = true },
  checkout = { run = from("pivi.workspace.file_tools", "checkout") },
  edit = { run = from("pivi.workspace.file_tools", "edit") },
  write = { run = from("pivi.workspace.file_tools", "write") },
  capture_begin = { run = from("pivi.workspace.capture", "begin"), at_once = true, takes_time = true },
  capture_finish = { run = from("pivi.workspace.capture", "finish"), at_once = true },
  capture_review = { run = from("pivi.features.review.command", "open") },
  capture_dismiss = { run = from("pivi.features.review.command", "dismiss") },
  capture_report = { run = from("pivi.workspace.capture", "report") },
  is_unsaved = { run = from("pivi.workspace.unsaved", "has"), reads_only = true, for_read_only = true },
  unsaved_texts = { run = from("pivi.workspace.unsaved", "texts"), reads_only = true, for_read_only = true },
  nvim_buffers = { run = from("pivi.features.editor_tools.lists", "buffers"), reads_only = true, for_read_only = true },
  nvim_diagnostics = {
    run = from("pivi.features.editor_tools.lists", "diagnostics"),
    reads_only = true,
    for_read_only = true,
  },
  nvim_help = { run = from("pivi.features.help.docs", "look_up"), reads_only = true, for_read_only = true },
  nvim_open = { run = from("pivi.features.editor_tools.open", "run") },
  nvim_findings = { run = from("pivi.features.editor_tools.findings", "hand_over") },
  lsp_query = { run = from("pivi.features.lsp.query", "run") },
  lsp_rename = { run = from("pivi.features.lsp.rename", "plan") },
  lsp_watch = { run = from("pivi.features.lsp.errors", "watch"), reads_only = true },
  lsp_errors = { run = from("pivi.features.lsp.errors", "report"), reads_only = true },
  lsp_late = { run = from("pivi.features.lsp.late", "tell"), reads_only = true },
  nvim_lua = { run = from("pivi.features.editor_tools.lua", "run") },
}
