@rewind
Feature: A file in place of one that a rewind removed
  Undoing the rewind brings the removed file back. A file of the user's that stands there now keeps its bytes and its mode.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And Pi has the extension "fixtures/stay.ts"
    And the model calls "write" with:
      """
      {"path": "n.txt", "content": "fresh\n"}
      """
    And the model replies "Made."
    When I run ":Pi ask Make"
    And Pi is idle
    And I run ":call setfperm('n.txt', 'rwxr-xr-x')"
    And I run ":Pi rewind"
    And I choose "Make" in the picker
    And I answer the dialog "Move?" with "go"
    And the screen shows "removed n.txt"
    And I run ":bwipeout n.txt"

  Scenario Outline: The user's file of the same text, with <ends>, is left as it is
    When I run ":call writefile(<bytes>, 'n.txt') | call setfperm('n.txt', 'rw-------')"
    And I run ":Pi rewind undo"
    And I answer the dialog "Move?" with "go"
    Then the screen shows "Undid the rewind, in the conversation and 0 files"
    And the Lua expression "vim.fn.eval([[readblob('n.txt') == <bytes>]]) == 1" is true
    And the Lua expression "vim.fn.getfperm('n.txt') == 'rw-------'" is true

    Examples:
      | ends | bytes            |
      | LF   | 0z66726573680A   |
      | CRLF | 0z66726573680D0A |

  Scenario: The user's empty file is in the way, also once Pi has filled it
    Given the model calls "write" with:
      """
      {"path": "n.txt", "content": "other\n"}
      """
    And the model replies "Filled."
    When I run ":call writefile([], 'n.txt')"
    And I run ":Pi ask Fill"
    And Pi is idle
    And I run ":Pi rewind undo"
    Then the editor reports the error "n.txt is in the way"
    And the file "n.txt" contains "other"

  Scenario Outline: Pi's new file of <text> gives way with its mode, and keeps it if Pi does not move
    Given the model calls "write" with:
      """
      {"path": "n.txt", "content": "<content>\n"}
      """
    And the model replies "Again."
    When I run ":Pi ask Anew"
    And Pi is idle
    And I run ":call setfperm('n.txt', 'rw-------')"
    And I run ":Pi rewind undo"
    And I answer the dialog "Move?" with "stay"
    Then the editor reports the error "an extension kept Pi where it was; nothing was rewound"
    And the file "n.txt" contains "<content>"
    And the Lua expression "vim.fn.getfperm('n.txt') == 'rw-------'" is true
    When I run ":Pi rewind undo"
    And I answer the dialog "Move?" with "go"
    Then the screen shows "restored n.txt"
    And the file "n.txt" contains "fresh"
    And the Lua expression "vim.fn.getfperm('n.txt') == 'rwxr-xr-x'" is true

    Examples:
      | text          | content |
      | another text  | secret  |
      | the same text | fresh   |
