@twins
Feature: Clone, copy, import and hotkeys
  These commands of Pi's terminal work in pivi.

  Boundary: The clipboard is a provider written in Lua, not the system's.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "~/.config/nvim/init.lua" containing:
      """
      function stored() return vim.fn.glob(vim.env.PIVI_E2E_SESSIONS .. "/**/*.jsonl", true, true) end
      """

  Scenario Outline: A clone keeps the draft and can be rewound, <where>
    Given Pi has the flags "<flags>"
    And the model calls "write" with:
      """
      {"path": "new.txt", "content": "made\n"}
      """
    And the model replies "Written."
    When I run ":Pi ask Write"
    And Pi is idle
    And I run ":lua original = require('pivi.session.registry').active().info.id"
    And I run ":Pi"
    And I type "half a thought"
    And I run ":Pi /clone"
    Then the screen shows "cloned; this is the copy"
    And Pi is idle
    And the Lua expression "require('pivi.session.registry').active().info.id ~= original and #stored() == <files>" is true
    And the transcript contains "Written."
    And the prompt is "half a thought"
    When I run ":Pi rewind"
    And I choose "Write · 1 file" in the picker
    And Pi is idle
    Then the file "new.txt" does not exist

    Examples:
      | where     | flags          | files |
      | on disk   | --thinking low | 2     |
      | in memory | --no-session   | 0     |

  Scenario: There is no clone of nothing, and none during a run
    Given the model holds its next reply
    And the model replies "Late."
    When I run ":Pi"
    And I run ":Pi clone"
    Then the screen shows "nothing to clone yet"
    When I run ":Pi ask Wait"
    And the model is holding
    And I run ":Pi clone"
    Then the screen shows "no clone during a run"
    When the model is released
    And Pi is idle
    Then the Lua expression "#stored() == 1" is true

  Scenario: The last answer goes to the unnamed register and to the clipboard
    Given the model replies "First."
    And the model replies "Second,\nin two lines."
    When I run Lua:
      """
      local function keep(lines) clipped = table.concat(lines, "|") end
      local function give() return { "other" } end
      vim.g.clipboard = { name = "test", copy = { ["+"] = keep, ["*"] = keep }, paste = { ["+"] = give, ["*"] = give } }
      """
    And I run ":Pi"
    And I run ":Pi /copy"
    Then the screen shows "no answer to copy yet"
    When I run ":Pi ask One"
    And Pi is idle
    And I run ":Pi ask Two"
    And Pi is idle
    And I run ":Pi /copy"
    Then the Lua expression "vim.fn.getreg('')" equals:
      """
      Second,
      in two lines.
      """
    And the Lua expression "clipped == 'Second,|in two lines.'" is true

  Scenario: /hotkeys lists the prompt's keys
    When I run ":Pi"
    And I type "/hotkeys"
    And I press "<C-s>"
    Then the screen shows "Keys of the prompt"
    And the screen shows "<C-c>         Abort the run"
    When I press "q"
    Then the screen does not show "Keys of the prompt"
    And the model was called 0 times

  Scenario: An exported session is imported as a copy with its own id, and can be rewound
    Given the model calls "write" with:
      """
      {"path": "new.txt", "content": "made\n"}
      """
    And the model replies "Written."
    When I run ":Pi ask Write"
    And Pi is idle
    And I run ":Pi export out.jsonl"
    And the file "out.jsonl" contains "Written."
    And I run ":lua original = require('pivi.session.registry').active().info.id"
    And I run ":Pi stop"
    And I run ":Pi import out.jsonl"
    Then the Lua expression "require('pivi.session.registry').active().info.id ~= original and #stored() == 2" is true
    And Pi is idle
    And the transcript contains "Written."
    When I run ":Pi rewind"
    And I choose "Write · 1 file" in the picker
    And Pi is idle
    Then the file "new.txt" does not exist
    And the file "out.jsonl" does not contain "pivi-move"

  Scenario: A session from another machine goes on here, and a second import overwrites nothing
    Given a file "from afar.jsonl" containing:
      """
      {"type":"session","version":3,"id":"afar","timestamp":"2026-01-05T10:00:00.000Z","cwd":"/elsewhere"}
      {"type":"message","id":"a1","parentId":null,"timestamp":"2026-01-05T10:00:01.000Z","message":{"role":"user","content":"The lighthouse.","timestamp":1767607201000}}
      """
    And the model replies "I recall it."
    When I run ":Pi /import 'from afar.jsonl'"
    And I choose "Go on in" in the picker
    Then the transcript contains "The lighthouse."
    When I run ":Pi ask Recall"
    And Pi is idle
    Then the model was sent "The lighthouse."
    When I run ":Pi import from afar.jsonl"
    And I choose "Go on in" in the picker
    Then the Lua expression "vim.fn.join(vim.tbl_map(vim.fs.basename, vim.fn.sort(stored())), '|') == 'from afar-1.jsonl|from afar.jsonl'" is true
    And Pi is idle
    And the session file contains "I recall it."
    And the file "from afar.jsonl" does not contain "I recall it."

  Scenario Outline: A file that is <what> is not imported
    Given a file "notes.jsonl" containing:
      """
      {"note": 1}
      """
    And a file "orphan.jsonl" containing:
      """
      {"type":"session","version":3,"id":"orphan"}
      {"type":"message","id":"a2","parentId":"a1","message":{"role":"user","content":"Hi"}}
      """
    When I run ":Pi import <file>"
    Then the editor reports the error "<file> <error>"
    And the Lua expression "#stored() == 0" is true
    And Pi was started 0 times

    Examples:
      | what       | file         | error               |
      | missing    | gone.jsonl   | does not exist      |
      | no session | notes.jsonl  | is not a Pi session |
      | broken     | orphan.jsonl | is a broken session |
