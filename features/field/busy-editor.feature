Feature: An editor that is busy
  Records wait for a locked editor, and no message of pivi's stops it with a hit-enter prompt.

  Background:
    Given the editor must not ask to press ENTER
    And a file "a.txt" containing:
      """
      one
      two
      apple apricot
      """

  Scenario Outline: An edit <what> while the completion menu is up
    Given the editor is 160 columns by 30 rows
    And the model holds its next reply
    And the model calls "edit" with:
      """
      <arguments>
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "Goap<C-n>"
    And the Lua expression "vim.fn.pumvisible() == 1" is true
    And the model is released
    Then the screen shows "Done."
    And the Lua expression "vim.fn.pumvisible() == <menu>" is true
    When I press "<keys> pie<Esc>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), ',') == '<text>'" is true

    # Neovim would go on completing at the old line number, so a menu whose line moves is closed.
    Examples:
      | what           | arguments                                                             | menu | keys       | text                            |
      | changes a line | {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}      | 1    | <C-n><C-y> | 1,two,apple apricot,apricot pie |
      | adds a line    | {"path": "a.txt", "edits": [{"oldText": "one", "newText": "0\\n1"}]}  | 0    | <C-n>      | 0,1,two,apple apricot,apple pie |
      | removes a line | {"path": "a.txt", "edits": [{"oldText": "one\\n", "newText": ""}]}    | 0    | <C-p>      | two,apple apricot,apple pie     |

  Scenario: Messages come back while the slash menu is up
    Given the model holds its next reply
    And the model replies "Never."
    When I run ":Pi ask Go"
    And the model is holding
    And I run ":Pi ask Queued"
    And I run ":Pi"
    And I type "/mod"
    And the Lua expression "vim.fn.pumvisible() == 1" is true
    And Pi is killed
    Then the editor reports the error "Pi ended"
    When I press "e<Esc>"
    Then the prompt is "Queued\n\n/mode"

  Scenario: An answer arrives while a command is being typed
    Given the model holds its next reply
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the model is holding
    And I type ":let g:typed = 'wh"
    And the model is released
    And Pi is idle
    And I press "ole'<CR>"
    Then the screen shows "Done."
    And the Lua expression "vim.g.typed == 'whole'" is true

  Scenario Outline: The shell changes two files that have unsaved text, at <columns> columns
    Given the editor is <columns> columns by 30 rows
    And a file "b.txt" containing:
      """
      two
      """
    And the model calls "bash" with:
      """
      {"command": "sed -i s/two/TWO-2/ a.txt b.txt"}
      """
    And the model replies "Done."
    When I run ":edit b.txt | call append(0, 'mine') | edit a.txt | call append(0, 'mine')"
    And I run ":Pi ask Go"
    Then the screen does not show "Press ENTER"
    And the screen shows "2 files changed on disk"
    And the buffer "a.txt" contains "mine\none\ntwo"
    And the buffer "b.txt" contains "mine\ntwo"
    And the file "a.txt" contains "TWO-2"

    Examples:
      | columns |
      | 80      |
      | 50      |

  Scenario: A buffer with nothing unsaved follows the shell as soon as the tool ends
    Given the model calls "bash" with:
      """
      {"command": "sed -i s/two/TWO-2/ a.txt"}
      """
    And the model holds its next reply
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    Then the buffer "a.txt" contains "TWO-2"
    And the screen does not show "Press ENTER"

  Scenario: Pi dies in a narrow editor
    Given the editor is 40 columns by 30 rows
    When I run ":Pi name narrow"
    And Pi is idle
    And Pi is killed
    Then the screen does not show "Press ENTER"
    And the editor reports the error "Pi ended"

  Scenario: The shell adds a line to the file while the completion menu is up
    Given the editor is 160 columns by 30 rows
    And the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "sed -i 1i0 a.txt"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "Goap<C-n><Cmd>silent write<CR>"
    And the model is released
    Then the screen shows "Done."
    When I press "!<Esc>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), ','):gsub('!', '') == '0,one,two,apple apricot,apple'" is true

  Scenario Outline: An edit adds a line above while <what>
    Given the editor is 160 columns by 30 rows
    And the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "0\n1"}]}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "<before>"
    And the model is released
    And Pi is settled
    And I press "<after>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), ',') == '0,1,<text>'" is true

    Examples:
      | what                      | before    | after     | text                   |
      | a search is being typed   | 2G/ap     | <CR>x     | two,pple apricot       |
      | text is being replaced    | 2GRTW     | <BS><Esc> | Two,apple apricot      |
      | a word is being changed   | 2GcwT     | W<Esc>    | TW,apple apricot       |
      | a range is being typed    | 2GV:      | d<CR>     | apple apricot          |
      | a lone match is completed | Gotw<C-n> | s<Esc>    | two,apple apricot,twos |

  Scenario Outline: An edit keeps off, up to its deadline, while <what>
    Given the editor is 160 columns by 30 rows
    And the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "0\n1"}]}
      """
    And the model replies "Done."
    When I run ":let g:pivi_bridge_timeout = 500"
    And I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "<before>"
    And the model is released
    Then the tool "edit" failed with "It may be waiting for the user"
    When I press "<after>"
    Then the screen shows "Done."
    And the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), ',') == '<text>'" is true

    Examples:
      | what                        | before     | after  | text                      |
      | an operator awaits a motion | 2Gd        | d      | one,apple apricot         |
      | an operator awaits a search | 2Gd/apr    | <CR>   | one,apricot               |
      | a block is being inserted   | 2G<C-v>jI- | -<Esc> | one,--two,--apple apricot |
