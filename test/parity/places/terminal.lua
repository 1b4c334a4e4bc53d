-- What the suite's own steps mean in Pi's terminal. pivi.lua has the same phrases.
local steps = require("pivi-e2e.steps.v1")

steps.list("Pi runs in the place under test", { "the editor is 200 columns by 60 rows", "Pi runs in its terminal" })
steps.list("I accept the first completion", { 'I press "<Tab>"' })
steps.list("I submit the text that I was given to edit", { 'I press "<CR>"' })
steps.list("I send the draft", { 'I press "<CR>"' })
-- Before its session starts, Pi's terminal takes only keys.
steps.list("I trust the project for this session", { 'I press "<Down><Down><CR>"' })
-- The editor has a border above and below.
steps.list(
  "the draft {string} is between {string} and {string}",
  { { "the screen shows:", "<2>\n──\n<1>\n──\n<3>" } }
)
steps.list("the title shows {string}", { [[Pi's title shows "<1>"]] })
steps.list("I am notified of {string} by {string}", { [[Pi wrote "\e]777;notify;<2>;<1>\a" to its terminal]] })
-- The colours are not the theme's, so only their bytes can be checked: those of the last two letters.
steps.list(
  "the draft's word ultrathink is a rainbow",
  { [[Pi wrote "\e[38;2;228;186;103mn\e[38;2;141;192;122mk" to its terminal]] }
)
