@inline
Feature: The spare Pi of inline edits
  An edit starts the Pi of the next one. That edit goes as it would in a Pi that had just started.

  Boundary: Changed code outside Pi's extensions folders, such as a package's, counts only after a reload or a restart.

  Background:
    Given the editor must not ask to press ENTER
    And a file "a.txt" containing:
      """
      text
      """
    And a file "~/.config/nvim/init.lua" containing:
      """
      function pis() return vim.api.nvim_get_proc_children(vim.fn.getpid()) end
      """
    And a file "~/.pi/agent/extensions/witness.ts" containing:
      """
      let prompts = 0;
      export default function (pi) {
        let kind;
        pi.on("session_start", ({ reason }) => { kind = reason === "new" ? "spare" : "new Pi"; });
        pi.on("input", ({ text }, ctx) => ({
          action: "transform",
          text: `${text} [${kind}, prompt ${++prompts}] [${ctx.model.id}, ${pi.getThinkingLevel()}] [in ${ctx.cwd}]`,
        }));
      }
      """

  Scenario: Without an edit there is none
    When I run ":Pi"
    And Pi is idle
    Then the Lua expression "#pis() == 1" is true

  Scenario: Edits at once have a Pi each, and leave one spare
    Given the model holds its next reply
    And the model replies "```\nA\n```" when sent "First"
    And the model replies "```\nB\n```" when sent "Second"
    And the model replies "```\nC\n```" when sent "Third"
    When I run ":call setline(1, ['a', 'b', 'c'])"
    And I run ":1Pi edit First"
    And the model is holding
    And I run ":execute '2Pi edit Second' | execute '3Pi edit Third'"
    And the model is released
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'A B C'" is true
    And the model was sent "Second [spare, prompt 1]"
    And the model was sent "Third [new Pi, prompt 1]"
    And Pi was started 3 times
    And the Lua expression "#pis() == 1" is true

  Scenario: It ends when it has been idle for too long
    Given the model replies "```\none\n```"
    When I run ":lua require('pivi.features.inline.spare').IDLE_MS = 1"
    And I run ":Pi edit First"
    Then the screen shows "one"
    And the Lua expression "#pis() == 0" is true

  Scenario: With a package to install, it starts only after the edit's own Pi
    Given a file "package/extensions/slow.ts" containing:
      """
      import { existsSync, writeFileSync } from "node:fs";
      export default async function () {
        writeFileSync("loading", "");
        while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 10));
      }
      """
    And Pi has the settings:
      """
      {"packages": ["~/../project/package"]}
      """
    And the model replies "```\none\n```"
    When I run ":Pi edit First"
    Then the file "loading" exists
    And the Lua expression "#pis() == 1" is true
    Given a file "go" containing:
      """
      """
    Then Pi was started 1 time
    And Pi has 0 running processes
    And the Lua expression "#pis() == 1 and vim.fn.getline(1) == 'one'" is true

  Scenario: It follows the session's model, thinking level and folder
    Given a file "deep/b.txt" containing:
      """
      text
      """
    And the model replies "```\none\n```"
    And the model replies "```\ntwo\n```"
    And the model replies "```\nthree\n```"
    And the model replies "```\nfour\n```"
    When I run ":Pi"
    And Pi is idle
    And I run ":wincmd t | set autochdir | edit deep/b.txt"
    And I run ":Pi edit First"
    Then the buffer "deep/b.txt" contains "one"
    And request 1 matches "(?s)from deep/b.txt.*\[one, \w+\] \[in \S+/project\]"
    When I run ":Pi model two"
    And Pi is idle
    And I run ":Pi edit Second"
    Then the buffer "deep/b.txt" contains "two"
    And request 2 matches "\[two, "
    When I run ":Pi thinking high"
    And Pi is idle
    And I run ":Pi edit Third"
    Then the buffer "deep/b.txt" contains "three"
    When I run ":Pi edit Fourth"
    Then the buffer "deep/b.txt" contains "four"
    And request 3 matches "\[two, high\]"
    And request 4 matches "\[spare, prompt 1\] \[two, high\] \[in \S+/project\]"

  Scenario: A project that is no longer trusted has no say
    Given a file ".pi/APPEND_SYSTEM.md" containing:
      """
      Speak as a pirate.
      """
    And the project is trusted
    And the model replies "```\none\n```"
    And the model replies "```\ntwo\n```"
    When I run ":Pi edit First"
    Then request 1 matches "pirate"
    And Pi has 0 running processes
    Given the project is not trusted
    When I run ":Pi edit Second"
    Then request 2 does not match "pirate"

  Scenario Outline: One that <does> gives way to a new Pi
    Given a file "~/.pi/agent/extensions/odd.ts" containing:
      """
      export default (pi) => pi.on(<handler>);
      """
    And the model replies "```\none\n```"
    And the model replies "```\ntwo\n```"
    When I run ":Pi edit First"
    And Pi is idle
    And a file "AGENTS.md" containing:
      """
      Write in Basque.
      """
    And I run ":Pi edit Second"
    Then the screen shows "two"
    And request 2 matches "(?s)Write in Basque.*Second \[new Pi, prompt 1\] \[one, "

    Examples:
      | does                     | handler                                                                                                       |
      | may not switch sessions  | "session_before_switch", async (_, ctx) => ({ cancel: !(await ctx.ui.confirm("Leave?", "")) })                |
      | dies as it is taken      | "session_before_switch", () => process.exit(3)                                                                |
      | ends up on another model | "session_start", ({ reason }, ctx) => reason === "new" && pi.setModel(ctx.modelRegistry.find("scripted", "two")) |

  Scenario: One in which an extension begins a run is ended
    Given a file "~/.pi/agent/extensions/eager.ts" containing:
      """
      export default function (pi) {
        pi.on("session_start", () => {
          const timer = setInterval(() => {
            if (!require("node:fs").existsSync("trigger")) return;
            clearInterval(timer);
            pi.sendUserMessage("Unasked");
          }, 10);
        });
        pi.on("context", ({ messages }) => JSON.stringify(messages).includes("Unasked") ? new Promise(() => {}) : undefined);
      }
      """
    And the model replies "```\none\n```"
    When I run ":Pi edit First"
    And Pi is idle
    Then the Lua expression "#pis() == 1" is true
    When the shell command "touch trigger" is run
    Then the Lua expression "#pis() == 0" is true

  Rule: After an edit

    Background:
      Given the model replies "```\nuno\n```" when sent "First"
      When I run ":edit a.txt"
      And I run ":Pi edit First"
      Then the buffer "a.txt" contains "uno"
      And Pi has 0 running processes
      And the Lua expression "#pis() == 1" is true

    Scenario: The next takes the spare, which knows nothing of it, and has the newest context
      Given a file "AGENTS.md" containing:
        """
        Write in Basque.
        """
      And the model replies "```\nbi\n```"
      When I run ":Pi edit Second"
      Then the buffer "a.txt" contains "bi"
      And request 2 matches "(?s)Write in Basque.*Second \[spare, prompt 1\]"
      And request 2 does not match "First"
      And Pi was started 2 times

    Scenario Outline: After <change>, the next has a new Pi
      Given the model replies "```\ndos\n```"
      When <step>
      And Pi is settled
      And I run ":Pi edit Second"
      Then the buffer "a.txt" contains "dos"
      And request 2 matches "Second \[new Pi, prompt 1\].*<sent>"
      And Pi has 0 running processes
      And the Lua expression "#pis() == 1" is true

      Examples:
        | change               | step                                                                       | sent     |
        | a change of folder   | I run ":call mkdir('deep') \| cd deep"                                     | /deep\]  |
        | other arguments      | I run ":let g:pivi_arguments = ['--model', 'two']"                         | \[two,   |
        | another environment  | I run ":let $TOKEN = 'new'"                                                | \[one,   |
        | a changed extension  | the shell command "echo >> ~/.pi/agent/extensions/witness.ts" is run       | \[one,   |
        | a reload             | I run ":Pi reload"                                                         | \[one,   |
        | a session's end      | I run ":execute 'Pi' \| execute 'Pi stop' \| wincmd t \| stopinsert"       | \[one,   |
        | the spare's death    | I run ":lua vim.uv.kill(pis()[1], 'sigkill')"                              | \[one,   |
        | a step for later Pis | Pi has the flags "--model two"                                             | \[two,   |

    Scenario: Changed settings count
      Given Pi has the settings:
        """
        {"httpIdleTimeoutMs": 60000}
        """
      And the model replies "```\ndos\n```"
      When I run ":Pi edit Second"
      Then request 2 matches "Second \[new Pi, prompt 1\]"

    Scenario: A wrong option is refused all the same
      When I run ":let g:pivi_review = 'yes'"
      And I run ":Pi edit Second"
      Then the screen shows "not edited: vim.g.pivi_review must be"

    Scenario: An edit that is cancelled as it takes the spare asks nothing
      When I run ":execute 'Pi edit Second' | Pi abort"
      Then the screen shows "not edited: cancelled"
      And the model was called 1 time
      And the Lua expression "#pis() == 0" is true

    Scenario: Nothing of a cancelled answer reaches the next edit
      Given the model holds its next reply after "lat"
      And the model replies "```\nlate\n```" when sent "Second"
      And the model replies "```\ntres\n```" when sent "Third"
      When I run ":Pi edit Second"
      And the screen shows "lat"
      And I run ":execute 'Pi abort' | Pi edit Third"
      Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'tres'" is true
      And request 3 matches "Third \[spare, prompt 1\]"
      And request 3 does not match "Second"

    Scenario: The death of a spare that has been taken is the edit's
      Given the model holds its next reply
      And the model replies "```\ndos\n```"
      When I run ":Pi edit Second"
      And the model is holding
      And Pi is killed
      Then the screen shows "not edited: Pi ended (signal 9)"

    Scenario Outline: It ends when <ending>
      When I run ":call writefile([v:lua.pis()[0]], 'pid')"
      And the file "pid" exists
      And <step>
      Then the shell command "ps -o stat= -p $(cat pid) | grep -qv Z || echo gone" prints "gone"

      Examples:
        | ending               | step                 |
        | the editor quits     | I run ":qall!"       |
        | the editor is killed | the editor is killed |
