@questions
Feature: A question never takes a key that was meant for something else
  It opens by itself only for a user who is waiting for it. Otherwise it waits where it can be seen.

  Boundary: The pickers here are Neovim's own and the harness's stand-in.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has its example extension "permission-gate"
    And Pi has the extension "fixtures/show-ui.ts"
    And a file "build/app" containing:
      """
      precious
      """

  Rule: With Neovim's own picker, and real keys

    Background:
      Given a file "~/.config/nvim/init.lua" containing:
        """
        vim.ui.select = dofile(vim.env.VIMRUNTIME .. "/lua/vim/ui.lua").select
        """
      And the model holds its next reply
      And the model calls "bash" with:
        """
        {"command": "rm -rf build"}
        """
      And the model replies "Left alone."

    Scenario: It waits while the user types in a file
      When I run ":edit notes.txt"
      And I run ":Pi ask Tidy up"
      And the model is holding
      And I press "iitem "
      And the model is released
      Then the screen shows ":Pi answer: session 1: ⚠"
      And the Lua expression "require('pivi').status().questions == 1" is true
      When I press "1<CR>and more<Esc>"
      Then the buffer "notes.txt" contains "item 1\nand more"
      And the Lua expression "select(2, vim.fn.execute('messages'):gsub('waits for :Pi answer', '')) == 1" is true
      When I run ":Pi abort"
      Then the Lua expression "require('pivi').status().questions == nil" is true
      And the file "build/app" contains "precious"
      When I run ":Pi ask Go on"
      Then the screen shows "Left alone."

    Scenario: :Pi answer opens it
      When I run ":edit notes.txt"
      And I run ":Pi ask Tidy up"
      And the model is holding
      And I press "ix<Esc>"
      And the model is released
      And the screen shows "waits for :Pi answer"
      And I run ":Pi answer"
      Then the screen shows "2: No"
      And the screen shows "  rm -rf build"
      When I press "2<CR>"
      Then the tool "bash" failed with "Blocked by user"
      And the file "build/app" contains "precious"

  Rule: With any picker

    Scenario: A draft keeps the keys, and the panel's key opens the question of pivi_ask_before
      Given the model holds its next reply
      And the model calls "bash" with:
        """
        {"command": "echo ran"}
        """
      And the model replies "Done."
      When I run ":let g:pivi_ask_before = ['bash'] | Pi"
      And I press "Go<C-s>"
      And the model is holding
      And I type "next"
      And the model is released
      Then the screen shows ":Pi answer: session 1: Run this command?"
      And the screen does not show "1: Run it"
      When I press "<CR>one<C-q>"
      And I choose "Run it" in the picker
      Then the tool "bash" returned "ran"
      And the prompt is "next\none"

    Scenario: A hidden session's question waits, and then shows its session and all of its text
      Given the model holds its next reply
      And the model calls "bash" with:
        """
        {"command": "cd build &&\nrm -rf app &&\necho the third line of it"}
        """
      And the model replies "Left alone."
      When I run ":Pi start tidying"
      And I press "Tidy up<C-s>"
      And the model is holding
      And I run ":Pi start other"
      And Pi has 2 running processes
      And the model is released
      Then the screen shows ":Pi answer: session 1 (tidying)"
      And the screen does not show "1: Yes"
      When I run ":Pi answer"
      Then the picker offers "Yes"
      And the screen shows "session 1 (tidying) asks"
      And the screen shows:
        """
        cd build &&
        rm -rf app &&
        echo the third line of it
        """
      When I choose "No" in the picker
      Then the tool "bash" failed with "Blocked by user"

    Scenario: The time of a question runs while it waits
      When I run ":Pi start"
      And Pi is idle
      And I press "<Cmd>Pi /ui [\"confirm\", \"Sail?\", \"\", {\"timeout\": 300}]<CR>draft"
      Then the screen shows "got false"
      And the Lua expression "require('pivi').status().questions == nil" is true
      When I press "<Esc>"
      And I run ":Pi answer"
      Then the screen shows "no question waits"

    Scenario: A question that its extension takes back is gone
      Given a file "~/.pi/agent/extensions/fickle.ts" containing:
        """
        export default (pi) => {
          const asking = new AbortController();
          pi.registerCommand("pose", { handler: async (_, { ui }) => void ui.confirm("Sail?", "", { signal: asking.signal }) });
          pi.registerCommand("drop", { handler: async () => asking.abort() });
        };
        """
      When I press "<Cmd>Pi /pose<CR>ix<Esc>"
      Then the screen shows ":Pi answer: session 1: Sail?"
      When I run ":Pi /drop"
      Then the screen shows "no longer asked: Sail?"
      And the Lua expression "require('pivi').status().questions == nil" is true

  @known-agent
  Rule: Trust

    Background:
      Given a file ".pi/prompts/tides.md" containing:
        """
        List the tides.
        """

    Scenario: The question waits for a user who has gone on typing
      When I press "<Cmd>Pi<CR>a draft"
      Then the screen shows ":Pi answer: session 1: Trust"
      When I press "<CR><C-q>"
      And I choose "this session only" in the picker
      Then Pi is idle
      And the prompt is "a draft\n"
      And the Lua expression "#vim.fn.getcompletion('Pi /tides', 'cmdline') == 1" is true

    Scenario Outline: The user's own policy says <answer>, and nothing is asked
      Given a file "~/.pi/agent/extensions/policy.ts" containing:
        """
        export default (pi) => pi.on("project_trust", () => ({ trusted: "<answer>" }));
        """
      When I run ":Pi"
      Then Pi is idle
      And the Lua expression "#vim.fn.getcompletion('Pi /tides', 'cmdline') == <commands>" is true

      Examples:
        | answer | commands |
        | yes    | 1        |
        | no     | 0        |

    Scenario: What the user's policy says of its decision is shown
      Given a file "../agent/extensions/policy.ts" containing:
        """
        export default (pi) => pi.on("project_trust", (_, { ui }) => {
          ui.notify("These are known waters");
          return { trusted: "yes" };
        });
        """
      When I run ":Pi"
      Then the screen shows "These are known waters"

    Scenario: The user's policy can ask in its own words
      Given a file "~/.pi/agent/extensions/policy.ts" containing:
        """
        export default (pi) => pi.on("project_trust", async (_, { hasUI, ui }) =>
          ({ trusted: hasUI && await ui.confirm("Known waters?", "") ? "yes" : "no" }));
        """
      When I run ":Pi"
      And I answer the dialog "Known waters?" with "Yes"
      Then Pi is idle
      And the Lua expression "#vim.fn.getcompletion('Pi /tides', 'cmdline') == 1" is true
