@rewind
Feature: A rewind that is cut off
  The files go back first, and then Pi moves. Whatever ends Pi in between, the files end up where the conversation is.

  Boundary: If Neovim is killed in between, or quit with :cquit or with unsaved text in one of the files, the files stay rewound until the same rewind is made again.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "a.txt" containing:
      """
      one
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
      """
    And the model replies "Shouted."

  Rule: Before Pi has moved

    Background:
      Given Pi has the extension "fixtures/stay.ts"
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the picker offers "stay"
      Then the file "a.txt" contains "one"

    Scenario: A stop puts the files back
      When I run ":Pi stop"
      Then the editor reports the error "Pi has ended; nothing was rewound"
      And the file "a.txt" contains "ONE"
      When I cancel the picker

    Scenario Outline: <command> puts the files back, and the next rewind works
      When I run "<command>"
      Then the editor reports the error "Pi has ended; nothing was rewound"
      And the file "a.txt" contains "ONE"
      When I cancel the picker
      And Pi is idle
      Then the transcript contains "Shouted."
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the screen shows "Rewound the conversation and 1 file"
      And the file "a.txt" contains "one"

      Examples:
        | command     |
        | :Pi restart |
        | :Pi reload  |

    Scenario: Quitting Neovim puts the files back, with the user's save hooks
      When I run ":autocmd BufWritePost a.txt call writefile(['ran'], 'hook.txt')"
      And I run ":autocmd VimLeave * call writefile(readfile('a.txt'), 'at-exit.txt')"
      And the editor is restarted
      Then the file "at-exit.txt" contains "ONE"
      And the file "hook.txt" contains "ran"

    Scenario Outline: After <what>, the same rewind brings the conversation to the files
      When I run ":call appendbufline('a.txt', '$', <typed>)"
      And <ending>
      And <ended>
      And the editor is restarted
      And I run ":Pi resume"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the screen shows "Rewound the conversation and 0 files"
      And the file "a.txt" contains "one"
      And the transcript does not contain "Shouted."
      And the Lua expression "vim.deep_equal(vim.fn.readfile('a.txt'), { 'one' })" is true

      Examples:
        | what                      | typed        | ending               | ended                        |
        | Neovim was killed         | ['unwanted'] | the editor is killed | Pi ends                      |
        | a quit that discards text | ['unwanted'] | I run ":qall!"       | the editor exits with code 0 |
        | a quit with an error      | []           | I run ":cquit"       | the editor exits with code 1 |

  Rule: After Pi has moved

    Scenario: The files stay rewound if Pi dies before it can say that it has moved
      Given Pi has the extension "fixtures/dies-on-arrival.ts"
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      Then the editor reports the error "Pi ended"
      And Pi ends
      And the transcript contains "Rewound the conversation and 1 file"
      And the file "a.txt" contains "one"
      And the prompt is "Shout"
      When I run ":Pi restart"
      And Pi is idle
      Then the transcript does not contain "Shouted."

    Scenario: A restart while an extension lingers over the move keeps the rewind, and its undoing
      Given Pi has the extension "fixtures/lingers.ts"
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the file "arrived.txt" contains "yes"
      And I run ":Pi restart"
      Then the screen shows "Rewound the conversation and 1 file"
      And Pi is idle
      And the transcript does not contain "Shouted."
      And the file "a.txt" contains "one"
      When I run ":call delete('arrived.txt') | Pi rewind undo"
      And the file "arrived.txt" contains "yes"
      And I run ":Pi restart"
      Then the transcript contains "Shouted."
      And the file "a.txt" contains "ONE"

    Scenario: The rewind is kept also if that extension is loaded ahead of pivi's own
      Given a file "lingers.ts" containing:
        """
        import { writeFileSync } from "node:fs";
        export default (pi) => pi.on("session_tree", () => new Promise(() => {
          pi.appendEntry("arrived", {});
          writeFileSync("arrived.txt", "yes");
        }));
        """
      When I run ":let g:pivi_arguments = ['--extension', 'lingers.ts']"
      And I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the file "arrived.txt" contains "yes"
      And I run ":Pi stop"
      Then the screen shows "Rewound the conversation and 1 file"
      And the screen does not show ":Pi rewind undo"
      And the file "a.txt" contains "one"
      When I run ":Pi resume"
      And Pi is idle
      Then the transcript does not contain "Shouted."
