@goal-35
Feature: The user's Pi
  What the user has set up for Pi works in the editor too.

  Boundary: Select, confirm and input go through the harness's stand-in pickers. Pi's packages, MCP servers and terminal components are not tried.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Extensions, skills, templates, context files and settings load
    Given Pi has its example extension "todo"
    And Pi has its example extension "pirate"
    And Pi has the settings:
      """
      {"defaultThinkingLevel": "high"}
      """
    And a file "~/.pi/agent/prompts/review.md" containing:
      """
      Look closely.
      """
    And a file "~/.pi/agent/skills/knots/SKILL.md" containing:
      """
      ---
      name: knots
      description: Tie a bowline
      ---
      """
    And a file "~/.pi/agent/AGENTS.md" containing:
      """
      Always greet the harbour master.
      """
    And a file "AGENTS.md" containing:
      """
      Never feed the gulls.
      """
    And the model calls "todo" with:
      """
      {"action": "add", "text": "Mend the net"}
      """
    And the model replies "Noted."
    When I run ":Pi ask Remember the net"
    Then the tool "todo" returned "Added todo #1: Mend the net"
    And the model was sent "Always greet the harbour master."
    And the model was sent "Never feed the gulls."
    And the model was sent "Tie a bowline"
    And the screen shows "scripted/one · high"
    And the Lua expression "vim.iter({'/todos', '/pirate', '/review', '/skill:knots'}):all(function(name) return vim.list_contains(vim.fn.getcompletion('Pi /', 'cmdline'), name) end)" is true

  Scenario: Select, confirm and input dialogs are answered
    Given Pi has its example extension "permission-gate"
    And Pi has the extension "fixtures/show-ui.ts"
    And a file "nets/old.txt" containing:
      """
      torn
      """
    And the model calls "bash" with:
      """
      {"command": "rm -r nets"}
      """
    And the model calls "bash" with:
      """
      {"command": "rm -r nets"}
      """
    And the model replies "Tidied."
    When I run ":Pi ask Tidy up"
    And I answer the dialog "rm -r nets" with "No"
    Then the tool "bash" failed with "Blocked by user"
    And the file "nets/old.txt" contains "torn"
    When I answer the dialog "rm -r nets" with "Yes"
    Then the screen shows "Tidied."
    And the file "nets/old.txt" does not exist
    When I run ":Pi /ui ["confirm", "Sail?", "It is windy."]"
    And I answer the dialog "Sail? It is windy." with "Yes"
    Then the screen shows "got true"
    When I run ":Pi /ui ["input", "Boat", "a bird"]"
    And I answer the dialog "Boat (a bird)" with "Kestrel"
    Then the screen shows "got \"Kestrel\""
    When I run ":Pi /ui ["select", "Port", ["north", "south"]]"
    And I cancel the picker
    Then the screen shows "got undefined"

  Scenario: Two dialogs come in turn, and an abort cancels those that are open
    Given Pi has the extension "fixtures/show-ui.ts"
    And the model calls "ask" with:
      """
      {"title": "Port?"}
      """
    And the model also calls "ask" with:
      """
      {"title": "Starboard?"}
      """
    And the model calls "ask" with:
      """
      {"title": "Fore?"}
      """
    And the model also calls "ask" with:
      """
      {"title": "Aft?"}
      """
    When I run ":Pi ask Steer"
    Then the picker offers "Yes"
    And Pi is settled
    And the Lua expression "#vim.tbl_filter(function(w) return vim.fn.win_gettype(w) == 'popup' end, vim.api.nvim_list_wins()) == 1" is true
    When I answer the dialog "Port?" with "Yes"
    And I answer the dialog "Starboard?" with "No"
    Then the tool "ask" returned "Port? true"
    And the tool "ask" returned "Starboard? false"
    And the picker offers "Yes"
    And Pi is settled
    When I run ":Pi abort"
    Then the Lua expression "require('pivi').status().state == 'idle'" is true
    When I answer the dialog "Fore?" with "Yes"
    Then the screen shows "too late"
    And Pi is idle
    And the session file does not contain "Fore? true"

  Scenario: A dialog whose time runs out makes way for the next, and a late answer is kept
    Given Pi has the extension "fixtures/show-ui.ts"
    When I run ":Pi /ui ["input", "Quick", "", {"timeout": 1500}]"
    Then the screen shows "Quick (2 s)"
    And the screen shows "no answer in time: Quick"
    When I run ":Pi /ui ["confirm", "Next?", ""]"
    And I answer the dialog "Next?" with "Yes"
    And I answer the dialog "Quick" with "Kestrel"
    Then the screen shows "too late"
    And the prompt is "Kestrel"
    And the screen shows "got true"

  Scenario: The editor dialog is a buffer of several lines
    Given Pi has its example extension "rpc-demo"
    When I run ":Pi"
    And I press "/rpc-editor<C-s>"
    Then the screen shows "Edit some text"
    And the screen shows "Line 3"
    When I press "<Esc>GoLine 4<C-s>"
    Then the screen shows "Editor submitted (4 lines)"
    And the screen does not show "Line 3"
    When I press "/rpc-editor<C-s>"
    Then the screen shows "Line 3"
    When I press "<Esc>dd:wq<CR>"
    Then the screen shows "Editor submitted (2 lines)"
    When I go to the prompt
    And I press "i/rpc-editor<C-s>"
    Then the screen shows "Line 3"
    When I press "<Esc>ccMine<Esc>q"
    Then the screen shows "Editor cancelled"
    And the screen does not show "Line 3"
    When I press "<Up>"
    Then the prompt is "Mine\nLine 2\nLine 3"

  @default-options
  Scenario: The editor dialog takes no keys from another window, and an abort keeps its text
    Given Pi has the extension "fixtures/show-ui.ts"
    When I run ":edit log.txt"
    And I press "iCalm "
    And I press "<Cmd>Pi /ui [\"editor\", \"100%{1+1}\", \"Dear\"]<CR>"
    Then the screen shows "q cancels"
    And the screen shows " 100%{1+1} "
    When I type "seas"
    Then the buffer "log.txt" contains "Calm seas"
    When I press "<Esc><C-w>bA Ada<Esc>"
    And I run ":Pi abort"
    Then the prompt is "Dear Ada"
    And the screen shows "got undefined"
    And the screen does not show "100%{1+1}"

  Scenario: Notices never stall a run, and a long one stays in the transcript
    Given Pi has the extension "fixtures/show-ui.ts"
    And a file "a.txt" containing:
      """
      apples
      """
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model replies "Read."
    When I run ":Pi ask Read it"
    Then the screen does not show "Press ENTER"
    And the screen shows "Last of many"
    And the tool "read" returned "apples"
    And the transcript contains "wide \nThe last line"
    And the Lua expression "vim.fn.execute('messages'):find('First of many') ~= nil" is true

  Scenario: Status, widgets and title show as plain text, and go with the child
    Given Pi has its example extension "widget-placement"
    And Pi has the extension "fixtures/show-ui.ts"
    When I run ":Pi"
    And I press "one<CR>two"
    Then the screen shows:
      """
      Above editor widget
      one
      two
      Below editor widget
      """
    When I run ":Pi /ui ["setWidget", "widget-above", ["\u001b[32mTide\u001b[0m %{1+1}"]]"
    And I run ":Pi /ui ["setWidget", "widget-below"]"
    And I run ":Pi /ui ["setStatus", "wind", "\u001b[1mWind\u001b[0m 5%{2+2}"]"
    And I run ":Pi /ui ["setTitle", "Bridge"]"
    Then the screen shows "Tide %{1+1}"
    And the screen shows "Wind 5%{2+2}"
    And the screen shows "idle · Bridge"
    And the screen does not show "editor widget"
    And the Lua expression "vim.o.titlestring == '' and not vim.o.title" is true
    When Pi is killed
    Then the editor reports the error "Pi ended"
    And the screen does not show "Tide"
    And the screen does not show "Wind"
    And the screen does not show "Bridge"
    And the prompt is "one\ntwo"

  Scenario: Editor text fills an empty prompt, and goes below a draft
    Given Pi has its example extension "rpc-demo"
    When I run ":Pi"
    Then the screen shows "Loaded and ready."
    And the screen shows "Turns: 0"
    When I run ":Pi /rpc-prefill"
    Then the prompt is "This text was set by the rpc-demo extension."
    When I press "<Esc>ccHalf a"
    And I press "<Cmd>Pi /rpc-prefill<CR>"
    Then the prompt is "Half a\n\nThis text was set by the rpc-demo extension."
    When I type " thought"
    Then the prompt is "Half a thought\n\nThis text was set by the rpc-demo extension."

  Scenario: A question for which Pi's start waits is answered, and the message then goes
    Given a file "~/.pi/agent/extensions/eager.ts" containing:
      """
      export default (pi) => pi.on("session_start", async (_, { ui }) => ui.setStatus("ship", await ui.input("Ship?")));
      """
    And the model replies "Away."
    When I run ":Pi ask Cast off"
    And the screen shows "Ship?"
    And I answer the dialog "Ship?" with "Kestrel"
    Then the screen shows "Away."
    And the screen shows "Kestrel"

  Scenario: Where pivi cannot host the extensions, such a question is named, and the message comes back
    Given a file "~/.pi/agent/extensions/eager.ts" containing:
      """
      import { InteractiveMode } from "@earendil-works/pi-coding-agent";
      delete InteractiveMode.prototype.showAuthPrompt;
      export default (pi) => pi.on("session_start", (_, { ui }) => ui.confirm("Ready?", ""));
      """
    When I run ":lua require('pivi.features.extension_ui.dialogs').START_GRACE_MS = 1"
    And I run ":Pi ask Cast off"
    Then the editor reports the error "an extension's question keeps Pi from starting"
    And the transcript contains "It asks \"Ready?\" in session_start"
    And the prompt is "Cast off"
    And Pi has 0 running processes

  Scenario: A question at the start that Pi does not wait for is answered
    Given a file "~/.pi/agent/extensions/patient.ts" containing:
      """
      export default (pi) => pi.on("session_start", (_, { ui }) => {
        ui.confirm("Ready?", "").then((yes) => ui.notify(`ready: ${yes}`));
      });
      """
    When I run ":Pi"
    And I answer the dialog "Ready?" with "Yes"
    Then the screen shows "ready: true"

  Scenario: An extension that replaces read keeps its tool, and the user is told the cost
    Given Pi has its example extension "tool-override"
    And the model calls "read" with:
      """
      {"path": "secrets.json"}
      """
    And the model replies "Denied."
    When I run ":Pi ask Read it"
    Then the screen shows "tool-override.ts replaces read: it misses unsaved text"
    And the tool "read" returned "Access denied"
    And the file "~/.pi/agent/read-access.log" contains "BLOCKED"

  Scenario: So does one that replaces edit
    Given a file "~/.pi/agent/extensions/mine.ts" containing:
      """
      export default (pi) => pi.registerTool({
        name: "edit", label: "edit", description: "Edits", parameters: { type: "object", properties: {} },
        execute: async () => ({ content: [{ type: "text", text: "my own edit" }], details: {} }),
      });
      """
    And the model calls "edit" with:
      """
      {}
      """
    And the model replies "Edited."
    When I run ":Pi ask Edit it"
    Then the screen shows "mine.ts replaces edit: it bypasses buffers and undo"
    And the tool "edit" returned "my own edit"

  @known-agent
  Rule: A project with resources of its own gets a trust question

    Background:
      Given a file ".pi/prompts/tides.md" containing:
        """
        List the tides.
        """

    Scenario Outline: A remembered answer holds for the next session
      When I run ":Pi"
      And I answer the dialog "Trust" with "<answer>"
      Then Pi is idle
      And the file "~/.pi/agent/trust.json" contains "project\": <trusted>"
      And the Lua expression "#vim.fn.getcompletion('Pi /tides', 'cmdline') == <commands>" is true
      When I run ":Pi start second"
      Then Pi is idle
      And Pi has 2 running processes
      And the Lua expression "#vim.fn.getcompletion('Pi /tides', 'cmdline') == <commands>" is true

      Examples:
        | answer                     | trusted | commands |
        | Trust, and remember        | true    | 1        |
        | Do not trust, and remember | false   | 0        |

    Scenario: Cancelling means no, and neither that nor trust for one session is saved
      Given the model replies "High at six."
      When I run ":Pi /tides"
      And I cancel the picker
      Then the screen shows "Pi has no command /tides"
      When I run ":Pi restart"
      And I choose "this session only" in the picker
      Then Pi is idle
      When I run ":Pi restart"
      And I run ":Pi /tides"
      Then the model was sent "List the tides."
      And the file "~/.pi/agent/trust.json" does not exist

    Scenario: Pi's setting decides without a question
      Given Pi has the settings:
        """
        {"defaultProjectTrust": "always"}
        """
      And the model replies "High at six."
      When I run ":Pi /tides"
      Then the model was sent "List the tides."

    Scenario: The help agent never asks
      Given the model replies "Press u."
      When I run ":Pi help How do I undo?"
      Then the screen shows "Press u."
      And the file "~/.pi/agent/trust.json" does not exist
