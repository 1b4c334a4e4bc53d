local file = require("pivi.ui.tools.file")

---@type pivi.Look
return {
  subject = file.subject,
  about_file = true,
  place = function(call, cwd)
    return file.place(call, cwd, call.args.line)
  end,
}
