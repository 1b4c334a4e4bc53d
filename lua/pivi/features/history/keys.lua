-- The keys of the tree and of the changes. Their mappings, their hints and the `g?` list all come from this table.
local page = require("pivi.ui.page")

---@type table<"tree"|"changes", pivi.PageKey[]>
return {
  tree = {
    { name = "go", keys = { ["<CR>"] = "n" }, description = "Go on from this turn's end; files stay", hint = "go" },
    {
      name = "go-with-files",
      keys = { R = "n" },
      description = "Go there, and put the files as they were then",
      hint = "go with files",
    },
    {
      name = "go-with-summary",
      keys = { S = "n" },
      description = "Go there, with the model's summary of the branch that you leave",
    },
    {
      name = "fork",
      keys = { c = "n" },
      description = "Change this prompt and send it anew; files stay",
      hint = "fork",
    },
    {
      name = "rewind",
      keys = { r = "n" },
      description = "The same, and put the files as they were before it",
      hint = "rewind",
    },
    { name = "diff", keys = { gd = "n" }, description = "Show what this turn changed", hint = "changes" },
    { name = "detail", keys = { K = "n" }, description = "Show the prompt and the last answer in full" },
    page.LIST_KEY,
    page.CLOSE_KEY,
  },
  changes = {
    { name = "open", keys = { ["<CR>"] = "n" }, description = "Open the file at this line", hint = "open" },
    { name = "diff", keys = { gd = "n" }, description = "Compare before and after", hint = "side by side" },
    { name = "take-back", keys = { gx = "n" }, description = "Take this hunk back", hint = "take back" },
    { name = "take-back-file", keys = { gX = "n" }, description = "Take all of this file's changes back" },
    { name = "bring-back", keys = { ga = "n" }, description = "Bring this hunk back" },
    { name = "bring-back-file", keys = { gA = "n" }, description = "Bring this file's changes back" },
    { name = "comment", keys = { c = "n" }, description = "Write or change a comment on this line", hint = "comment" },
    { name = "send", keys = { ["<C-s>"] = "n" }, description = "Send all comments as one message" },
    { name = "next-entry", keys = { ["]]"] = "n" }, description = "Next file" },
    { name = "previous-entry", keys = { ["[["] = "n" }, description = "Previous file" },
    { name = "next-hunk", keys = { ["]c"] = "n" }, description = "Next hunk" },
    { name = "previous-hunk", keys = { ["[c"] = "n" }, description = "Previous hunk" },
    page.LIST_KEY,
    page.CLOSE_KEY,
  },
}
