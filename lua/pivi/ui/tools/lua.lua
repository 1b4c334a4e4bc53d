local text = require("pivi.base.text")

---@type pivi.Look
return {
  subject = function(args)
    return text.of(args.code)
  end,
}
