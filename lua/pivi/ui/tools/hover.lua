local file = require("pivi.ui.tools.file")
local places = require("pivi.ui.tools.places")

---@type pivi.Look
return {
  subject = places.subject,
  -- The first line that is no code fence is most often the signature.
  outcome = function(call)
    return call.text:gsub("^```[^\n]*\n", ""):match("[^\n]*")
  end,
  place = function(call, cwd)
    return file.place(call, cwd, call.args.line)
  end,
}
