-- Every highlight group, and the standard group that it follows.
local M = {}

M.links = {
  PiviUser = "CursorLine",
  PiviUserSign = "Function",
  PiviThinking = "Comment",
  PiviDim = "Comment",
  PiviCurrent = "Special",
  PiviTool = "Statement",
  PiviSubject = "Identifier",
  PiviRunning = "DiagnosticWarn",
  PiviDone = "DiagnosticOk",
  PiviFailed = "DiagnosticError",
  PiviWarning = "DiagnosticWarn",
  PiviAdded = "DiffAdd",
  PiviAddedText = "Added",
  PiviRemoved = "DiffDelete",
  PiviRemovedText = "Removed",
  PiviPath = "Directory",
  PiviLineNumber = "LineNr",
  PiviMatch = "Search",
  PiviHeading = "Title",
  PiviStrong = "@markup.strong",
  PiviEmphasis = "@markup.italic",
  PiviStrikethrough = "@markup.strikethrough",
  PiviLink = "Underlined",
  PiviBullet = "Special",
  PiviInlineCode = "Special",
  PiviCodeBlock = "NormalFloat",
  PiviGhost = "DiffAdd",
  PiviGhostOld = "@markup.strikethrough",
  PiviKey = "Special",
  PiviWidget = "Comment",
  PiviPending = "DiagnosticInfo",
}

function M.define()
  for name, link in pairs(M.links) do
    vim.api.nvim_set_hl(0, name, { link = link, default = true })
  end
end

return M
