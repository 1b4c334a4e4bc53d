local config = require("pivi.base.config")
local options = require("pivi.base.options")
local spec = require("support.spec")

spec.it("takes each option's default and example", function()
  for _, option in ipairs(options) do
    spec.equal(config.set({ [option.name] = option.default }), {})
    spec.equal(config.set({ [option.name] = option.example }), {})
    spec.equal(vim.g["pivi_" .. option.name], option.example or option.default)
  end
end)

spec.it("leaves the options that it is not given", function()
  vim.g.pivi_review = true
  config.set({ start_insert = false })
  spec.equal({ config.review(), config.start_insert() }, { true, false })
end)

spec.it("names an unknown key, and what was probably meant", function()
  spec.equal(config.set({ pivi_review = true, Command = "pi", timeouts = 1, colour = "red", "review" }), {
    '"review" is not an option; did you mean review?',
    "Command is not an option; did you mean command?",
    "colour is not an option",
    "pivi_review is not an option; did you mean review?",
    "timeouts is not an option",
  })
  spec.equal(config.review(), false)
end)

spec.it("keeps a safeguard on when its value is wrong", function()
  spec.equal(config.set({ review = "yes", ask_before = { "bash", other = print } }), {
    'ask_before must be a list of "bash" and "nvim_lua"',
    "review must be true or false",
  })
  spec.equal({ config.review(), config.ask_before(), #config.problems() }, { true, { "bash", "nvim_lua" }, 2 })
end)

spec.it("refuses what is no table", function()
  spec.equal(config.set("review"), { "it takes a table of options" })
end)
