-- What Pi's read, edit and write ask of the editor.
local files = require("pivi.workspace.files")

---@type table<string, pivi.Operation>
return {
  read = { run = files.read, reads_only = true, for_help = true },
  checkout = { run = files.checkout },
  edit = { run = files.edit },
  write = { run = files.write },
}
