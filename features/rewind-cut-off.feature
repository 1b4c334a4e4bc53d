@rewind
Feature: A rewind that is cut off
  The files go back first, and then Pi moves. Whatever ends Pi or Neovim in between, the files end up where the conversation is.

  Boundary: After a kill, :cquit, or a quit with unsaved text in one of the files, that takes until Neovim's next start. A file that cannot be put back stays rewound, and is named.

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

    Scenario: Quitting Neovim puts the files back
      When I run ":autocmd VimLeave * call writefile(readfile('a.txt'), 'at-exit.txt')"
      And the editor is restarted
      Then the file "at-exit.txt" contains "ONE"
      And the file "~/.local/state/nvim/pivi/rewinds" does not exist

    Scenario Outline: After <what>, the next start takes the files back, and the same rewind works
      When I run ":call appendbufline('a.txt', '$', <typed>)"
      And <ending>
      And <ended>
      Then the file "a.txt" contains "one"
      When the editor is restarted
      Then the screen shows "a rewind was cut off, and is taken back"
      And the file "a.txt" is:
        """
        ONE
        """
      And the file "~/.local/state/nvim/pivi/rewinds" does not exist
      And Pi was started 1 time
      When I run ":Pi resume"
      Then the transcript contains "Shouted."
      When I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Move?" with "go"
      Then the screen shows "Rewound the conversation and 1 file"
      And the file "a.txt" contains "one"
      When I run ":Pi rewind undo"
      And I answer the dialog "Move?" with "go"
      Then the screen shows "Undid the rewind, in the conversation and 1 file"
      And the file "a.txt" contains "ONE"

      Examples:
        | what                      | typed        | ending               | ended                        |
        | Neovim was killed         | ['unwanted'] | the editor is killed | Pi ends                      |
        | a quit that discards text | ['unwanted'] | I run ":qall!"       | the editor exits with code 0 |
        | a quit with an error      | []           | I run ":cquit"       | the editor exits with code 1 |

    Scenario: A line that is changed between a kill and the next start stays, and is named
      When the editor is killed
      And Pi ends
      And a file "a.txt" containing:
        """
        mine
        """
      And the editor is restarted
      Then the editor reports the error "a.txt:1 has changed"
      And the file "a.txt" contains "mine"
      And the file "~/.local/state/nvim/pivi/rewinds" does not exist

    Scenario: A file that was changed while Pi was asked stays, and is named
      When I run Lua:
        """
        vim.fn.writefile({ "mine" }, "a.txt")
        """
      And I answer the dialog "Move?" with "stay"
      Then the editor reports the error "an extension kept Pi where it was; the rewind stopped part-way"
      And the transcript contains "These files stay rewound:\na.txt:1 has changed"
      And the file "a.txt" contains "mine"

  Rule: When something cannot be written

    Background:
      Given a file "~/.config/nvim/init.lua" containing:
        """
        vim.o.writebackup = false
        vim.o.swapfile = false
        function limit_files_to(bytes)
          local ffi = require("ffi")
          ffi.cdef("int setrlimit(int resource, const uint64_t limits[2]);")
          vim.uv.new_signal():start("sigxfsz", function() end)
          assert(ffi.C.setrlimit(1, ffi.new("uint64_t[2]", bytes, bytes)) == 0)
        end
        """

    Scenario: The disk fills as a file is written, and every file is whole
      Given the model calls "bash" with:
        """
        {"command": "echo short > b.txt; echo short > c.txt"}
        """
      And the model replies "Shortened."
      When I run ":call writefile(['old'], 'b.txt') | call writefile(range(20000), 'c.txt') | edit c.txt"
      And I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi ask Shorten"
      And Pi is idle
      And the buffer "c.txt" contains "short"
      And I run ":lua vim.api.nvim_buf_attach(vim.fn.bufnr('c.txt'), false, { on_lines = function() limit_files_to(50000) return true end })"
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      Then the editor reports the error "c.txt could not be saved"
      And the transcript contains "nothing was rewound"
      And the transcript contains "Shortened."
      And the Lua expression "vim.fn.join(vim.tbl_map(vim.fn.readblob, vim.fn.readdir('.')), '') == 'ONE\nshort\nshort\n'" is true
      And the Lua expression "vim.fn.join(vim.fn.getbufline('c.txt', 1, '$')) == 'short' and not vim.fn.execute('ls +'):find('%S')" is true

    Scenario: A file for which there is no room any more is named, and put back at the next start
      Given Pi has the extension "fixtures/stay.ts"
      And the model calls "bash" with:
        """
        {"command": "seq 20000 > b.txt"}
        """
      And the model replies "Counted."
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi ask Count"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the picker offers "stay"
      And I run Lua:
        """
        limit_files_to(50000)
        """
      And I answer the dialog "Move?" with "stay"
      Then the editor reports the error "the rewind stopped part-way"
      And the transcript contains "These files stay rewound:\nb.txt could not be saved (EFBIG)"
      And the file "a.txt" contains "ONE"
      And the file "b.txt" does not exist
      When the editor is restarted
      Then the screen shows "a rewind was cut off, and is taken back"
      And the file "b.txt" contains "19999\n20000\n"

    Scenario Outline: With the session's file unwritable for <time>, <who>
      Given Pi has the extension "fixtures/unwritable-session.ts"
      And the model replies "Next."
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And I answer the dialog "Unwritable for?" with "<time>"
      Then <told>
      And Pi is idle
      And the file "a.txt" contains "<text>"
      When I run ":Pi ask Go on"
      Then the transcript contains "Next."
      And request 3 <has> "Shouted\."

      Examples:
        | time           | who           | told                                                                                        | text | has            |
        | the whole move | neither moves | the editor reports the error "the session's file could not be written; nothing was rewound" | ONE  | matches        |
        | a moment       | both move     | the transcript contains ":Pi rewind undo takes this back."                                  | one  | does not match |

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

    Scenario: The files stay rewound if Neovim is killed before it hears of that, and the rewind can be undone
      Given Pi has the extension "fixtures/lingers.ts"
      When I run ":Pi ask Shout"
      And Pi is idle
      And I run ":Pi rewind"
      And I choose "Shout" in the picker
      And the file "arrived.txt" contains "yes"
      And the editor is killed
      And Pi ends
      And the editor is restarted
      Then the screen shows "a rewind was cut off at its end, and is complete"
      And the file "a.txt" contains "one"
      And the file "~/.local/state/nvim/pivi/rewinds" does not exist
      When I run ":call delete('arrived.txt') | Pi resume"
      And Pi is idle
      Then the transcript does not contain "Shouted."
      When I run ":Pi rewind undo"
      And the file "arrived.txt" contains "yes"
      And I run ":Pi restart"
      Then the transcript contains "Shouted."
      And the file "a.txt" contains "ONE"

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

    Scenario: The rewind and its undoing are kept also if that extension is loaded ahead of pivi's own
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
      And the file "a.txt" contains "one"
      When I run ":Pi resume"
      And Pi is idle
      Then the transcript does not contain "Shouted."
      When I run ":call delete('arrived.txt') | Pi rewind undo"
      And the file "arrived.txt" contains "yes"
      And I run ":Pi restart"
      Then the transcript contains "Shouted."
      And the file "a.txt" contains "ONE"
