Feature: Odd output
  Whatever a tool, an extension or the model writes, the run goes on and later entries are unharmed.

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: An extension writes <what> to Pi's output
    Given Pi has the extension "../fixtures/noisy.ts"
    And the model calls "bash" with:
      """
      {"command": "echo apples"}
      """
    And the model replies "All of this answer arrives."
    When I run Lua:
      """
      vim.env.NOISE = vim.json.encode(<noise>)
      """
    And I run ":Pi ask Go"
    Then the screen shows "All of this answer arrives."
    And the screen shows "✓ bash"
    And the screen shows "○ idle"
    When I run ":checkhealth pivi"
    Then the buffer "health://" contains "hello"
    And the buffer "health://" contains "Pi starts, with the model"

    Examples:
      | what                    | noise                                          |
      | a line                  | "hello" .. string.char(10)                     |
      | a word with no newline  | "hello"                                        |
      | half an object          | '{"type":"hello","id":['                       |
      | JSON that is no record  | '["hello"]' .. string.char(10, 55, 10)         |
      | control codes and a NUL | string.char(27) .. "[2Jhello" .. string.char(0, 13) |

  Scenario: A result and a command that look like markup
    Given the model calls "bash" with:
      """
      {"command": "echo '```lua'\nprintf '\\033[31mred\\033[0m <!-- {{{ **\\n'"}
      """
    And the model replies:
      """
      ```
      a fence that is never closed
      """
    And the model replies "Still **bold** here."
    When I run ":Pi ask Go"
    And Pi is idle
    And I run ":Pi ask Again"
    Then "bold" is highlighted as "PiviStrong"
    And the screen shows "echo '```lua' ↵ printf"
    And the transcript contains "```lua\nred <!-- {{{ **"
    And the screen shows "a fence that is never closed"

  Scenario Outline: A reply is held <where>
    Given the model holds its next reply after "<shown>"
    And the model replies "<shown><rest>"
    When I run ":Pi ask Go"
    And the model is holding
    Then the transcript is:
      """
      Go

      <shown>
      """
    When the model is released
    Then the transcript contains "<shown><rest>"

    Examples:
      | where                          | shown                         | rest     |
      | among rockets that chunks cut  | ship 🚀🚀🚀🚀🚀🚀🚀🚀         | 🚀🚀🚀🚀 |
      | after the last of them         | ship 🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀 | !        |
      | after flags and rare ideograms | a🇳🇴🇯🇵🇧🇷🇰🇪𠮷𠮷𠮷               | 𠮷野家   |

  Scenario: Characters are cut in thinking and in a call's arguments
    Given the model thinks "hmmmm🚀🚀🚀🚀🚀🚀🚀🚀"
    And the model holds its next reply after "echo a🚀🚀🚀🚀🚀🚀🚀🚀"
    And the model calls "bash" with:
      """
      {"command": "echo a🚀🚀🚀🚀🚀🚀🚀🚀b🚀🚀🚀🚀🚀🚀🚀🚀"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the model is holding
    Then the transcript contains "hmmmm🚀🚀🚀🚀🚀🚀🚀🚀"
    And the transcript contains "echo a🚀🚀🚀🚀🚀🚀🚀🚀"
    When the model is released
    Then the screen shows "Done."
    And the transcript does not contain "�"

  Scenario: A NUL, stray bytes, a progress bar and line separators in results
    Given the model calls "bash" with:
      """
      {"command": "printf 'a\\0b \\377\\376 1%%\\r2%%\\r \\342\\200\\250 \\033]0;title\\007end\\n' | tee odd.lua; exit 1"}
      """
    And the model calls "read" with:
      """
      {"path": "odd.lua"}
      """
    And the model also calls "read" with:
      """
      {"path": "no\u0000such\nfile"}
      """
    And the model also calls "write" with:
      """
      {"path": "b.py", "content": "a\u0000b\r\n%{1}\u001b[31m\n"}
      """
    And the model also calls "grep" with:
      """
      {"pattern": "a\u0000|b"}
      """
    And the model replies "Still **bold** here."
    When I run ":Pi ask Go"
    And Pi is idle
    And I go to the transcript
    And I press "zRgg"
    Then the screen shows "end"
    When I press "G"
    Then "bold" is highlighted as "PiviStrong"
    And the tool "bash" failed with "exited with code 1"
    And the tool "read" failed with "odd.lua is a binary file"
    And the tool "read" failed with "null bytes"
    And the tool "write" failed with "b.py would become a binary file"
    And the tool "grep" failed with "null bytes"
