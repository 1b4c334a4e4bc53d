@inline
Feature: Inline edits
  :Pi edit rewrites a selection in place. It changes the buffer as an operator would, and saves nothing.

  Boundary: The model sees the selection and the text around it. It has no tool, and knows no conversation.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 100 columns by 24 rows
    And a file "a.txt" containing:
      """
      one uno
      two dós
      three tres
      four cuatro
      """
    And a file "~/.config/nvim/init.lua" containing:
      """
      vim.keymap.set({ "n", "x" }, "Q", "<Plug>(pivi-edit)")
      function lines() return table.concat(vim.fn.getbufline("a.txt", 1, "$"), "/") end
      """
    When I run ":edit a.txt"

  Scenario: A range is rewritten behind ghost text, as one undo step, with no transcript
    Given the model holds its next reply after "TWO DOS"
    And the model replies "```text\nTWO DOS\nand a half\nTHREE\n```"
    When I press "A!<Esc>"
    And I run ":2,3Pi edit Shout"
    Then the screen shows:
      """
      three tres
      TWO DOS
      ● Shout  <C-c> cancels
      four cuatro
      """
    And "TWO DOS" is highlighted as "PiviGhost"
    And "three tres" is highlighted as "PiviGhostOld"
    And the Lua expression "lines() == 'one uno!/two dós/three tres/four cuatro'" is true
    When the model is released
    Then the Lua expression "lines() == 'one uno!/TWO DOS/and a half/THREE/four cuatro'" is true
    And request 1 matches "(?s)one uno!.*four cuatro.*a.txt, lines 2-3, unsaved:\n```text\ntwo dós\nthree tres\n```.*Shout"
    And request 1 offers exactly the tools ""
    And the screen does not show "cancels"
    And Pi has 0 running processes
    And the session file does not contain "Shout"
    And the file "a.txt" contains "two dós"
    And the Lua expression "#vim.api.nvim_list_wins() == 1 and #vim.api.nvim_buf_get_keymap(0, 'n') == 0" is true
    When I press "u"
    Then the Lua expression "lines() == 'one uno!/two dós/three tres/four cuatro'" is true

  Scenario Outline: <what> is replaced, and nothing else
    Given the model replies "<answer>"
    When I press "<keys>"
    And I type ":Pi edit Change"
    And I press "<CR>"
    Then the Lua expression "lines() == '<result>'" is true
    And the model was sent ":\n```text\n<selected>\n```\n\nThe instruction"

    Examples:
      | what                     | keys           | selected        | answer                           | result                                  |
      | The cursor's line        | j              | two dós         | ```\n2\n```                      | one uno/2/three tres/four cuatro        |
      | A selection of lines     | Vj             | one uno\ntwo dós | Here:\n```\n1\n 2\n```\nDone.   | 1/ 2/three tres/four cuatro              |
      | Part of a line           | jwvl           | dó              | ```\nO\n```                      | one uno/two Os/three tres/four cuatro   |
      | Characters of two lines  | wvj0e          | uno\ntwo        | ```\n1 2\n```                    | one 1 2 dós/three tres/four cuatro      |
      | A block                  | w<C-v>jl       | un\ndó          | ```\nA\nB\n```                   | one Ao/two Bs/three tres/four cuatro    |
      | A block to the line ends | 3G9\|<C-v>j$   | es\ntro         | ```\nA\nB\n```                   | one uno/two dós/three trA/four cuaB     |
      | A line that is deleted   | V              | one uno         | ```\n```                         | two dós/three tres/four cuatro          |

  Scenario: The model sees the rest of a line that is selected in part
    Given the model replies "```\nO\n```"
    When I press "jwvl"
    And I run ":Pi edit Change"
    Then the model was sent "What is before it:\n```\none uno\ntwo \n```"
    And the model was sent "What is after it:\n```\ns\nthree tres\nfour cuatro\n```"

  Scenario: The operator takes a motion or a selection, and . repeats it
    Given the model replies "```\n1\n```"
    And the model replies "```\n2\n```"
    And the model replies "```\nrest\n```"
    Then the Lua expression "not vim.iter(pairs(package.loaded)):any(function(name) return name:find('^pivi%.') or name == 'pivi' end)" is true
    When I press "Qiw"
    And I answer the dialog "Pi edit" with "As a digit"
    Then the Lua expression "lines() == '1 uno/two dós/three tres/four cuatro'" is true
    When I press "2G."
    Then the Lua expression "lines() == '1 uno/2 dós/three tres/four cuatro'" is true
    And request 2 matches "\ntwo\n```\n\nThe instruction: As a digit"
    When I press "3GVjQ"
    And I answer the dialog "Pi edit" with "Sum up"
    Then the Lua expression "lines() == '1 uno/2 dós/rest'" is true

  Scenario: A cancelled question starts nothing
    When I press "Qj"
    And I cancel the picker
    Then the screen shows "not edited: no instruction"
    And Pi was started 0 times

  Scenario: A motion over nothing starts nothing
    When I press "A()<Esc>Qi("
    Then the screen shows "not edited: the motion covers no text"
    And Pi was started 0 times

  Scenario: A buffer that is closed during the question starts nothing
    When I press "Qj"
    And I run Lua:
      """
      vim.cmd.bwipeout()
      """
    And I answer the dialog "Pi edit" with "Shout"
    Then the screen shows "not edited: the buffer was closed"
    And Pi was started 0 times

  Scenario Outline: <what> waits as a hunk, and <keys> drops it
    Given the model replies "<answer>"
    When I run ":Pi edit Change"
    Then the screen shows "the answer is not one code block"
    And the screen shows:
      """
      one uno
      <shown>
      ▸ 1/1
      """
    When I press "<keys>"
    Then the screen does not show "<shown>"
    And the Lua expression "not vim.bo.modified and #vim.api.nvim_buf_get_keymap(0, 'n') == 0" is true

    Examples:
      | what                     | answer                              | shown             | keys          |
      | A refusal in prose       | I cannot do that.                   | I cannot do that. | gx            |
      | The first of two blocks  | ```\nfirst\n```\nOr:\n```\n2\n``` | first             | :Pi abort<CR> |
      | A block that never ends  | ```\nbegun                          | begun             | gX            |

  Scenario: A fence that belongs to the text stays
    Given a file "b.md" containing:
      """
      ```sh
      ls
      ```
      """
    And the model replies "```sh\nls -l\n```"
    And the model replies "````markdown\n```sh\nls -la\n```\n````"
    When I run ":edit b.md"
    And I run ":%Pi edit Long"
    Then the screen shows "▸ 1/1"
    When I press "ga"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), '/') == '```sh/ls -l/```'" is true
    When I run ":%Pi edit All"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), '/') == '```sh/ls -la/```'" is true

  Scenario: A run goes on beside it, and neither sees the other
    Given the model holds its next reply
    And the model replies "Main answer." when sent "Main question"
    And the model replies "```\n1\n```" when sent "As a digit"
    When I run ":Pi ask Main question"
    And the model is holding
    And I run ":Pi edit As a digit"
    Then the Lua expression "lines() == '1/two dós/three tres/four cuatro'" is true
    And request 2 does not match "Main question"
    When the model is released
    Then the screen shows "Main answer."
    And the transcript does not contain "digit"
    And the session file does not contain "digit"
    And Pi has 1 running process

  Scenario: With review on, the answer waits as hunks
    Given the model replies "```\nONE\ntwo dós\nTHREE\n```"
    When I run ":Pi review on"
    And I run ":1,3Pi edit Shout"
    Then the screen shows "▸ 1/2"
    When I press "gxga"
    Then the Lua expression "lines() == 'one uno/two dós/THREE/four cuatro'" is true

  Scenario Outline: <what> changes nothing, and says why
    Given the model <does>
    When I press "<C-v>j"
    And I run ":Pi edit Change"
    Then the screen shows "not edited: <message>"
    And the Lua expression "not vim.bo.modified" is true
    And Pi has 0 running processes

    Examples:
      | what                 | does                   | message                           |
      | An error             | fails with "no credit" | no credit                         |
      | An empty answer      | replies " "            | the model answered with no text   |
      | A block of bad shape | replies "a"            | the answer has 1 line, the block 2 |

  Scenario: An answer that was cut off at the token limit changes nothing
    Given Pi has the extension "fixtures/cut-off.ts"
    And the model replies "```\nONE\n```"
    When I run ":Pi edit Change"
    Then the screen shows "not edited: the answer was cut off at the model's limit"
    And the Lua expression "not vim.bo.modified" is true
    And Pi has 0 running processes

  Scenario: Two at once each find their place, also in a buffer with no name
    Given the model holds its next reply
    And the model replies "```\nC\n```" when sent "Later"
    And the model replies "```\nA\nA\n```" when sent "Sooner"
    When I run ":enew | call setline(1, ['a', 'b', 'c'])"
    And I run ":3Pi edit Later"
    And the model is holding
    And I run ":1Pi edit Sooner"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'A A b c'" is true
    And the screen shows:
      """
      c
      ● Later  <C-c> cancels
      """
    When the model is released
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$')) == 'A A b C'" is true
    And the Lua expression "#vim.api.nvim_buf_get_keymap(0, 'n') == 0" is true

  Scenario Outline: <what> is refused before Pi starts
    When I run "<command>"
    And I run ":%Pi edit Change"
    Then the screen shows "not edited: <message>"
    And Pi was started 0 times

    Examples:
      | what                 | command                                    | message                           |
      | A locked buffer      | :set nomodifiable                          | the buffer is not modifiable      |
      | A selection too big  | :call setline(5, repeat([repeat('x', 99)], 11000)) | the selection is larger than 1 MB |
      | A missing Pi         | :let g:pivi_command = 'nopi'               | cannot find nopi                  |

  Rule: While the answer comes

    Background:
      Given the model holds its next reply after "TWO"
      And the model replies "```\nTWO\nthree tres\n```"
      When I run ":2,3Pi edit Shout"
      Then the screen shows "TWO"

    Scenario: Typing elsewhere goes on, and is an undo step of its own
      When I press "ggOtop"
      And the model is released
      Then the Lua expression "lines() == 'top/one uno/TWO/three tres/four cuatro'" is true
      When I press "most<Esc>"
      Then the Lua expression "lines() == 'topmost/one uno/TWO/three tres/four cuatro'" is true
      When I press "uu"
      Then the Lua expression "lines() == 'top/one uno/two dós/three tres/four cuatro'" is true

    Scenario: After typing inside the range, the answer waits as hunks
      When I press "3GA!<Esc>"
      And the model is released
      Then the screen shows "▸ 1/1"
      And the Lua expression "lines() == 'one uno/two dós/three tres!/four cuatro'" is true
      When I press "ga"
      Then the Lua expression "lines() == 'one uno/TWO/three tres!/four cuatro'" is true

    Scenario Outline: <ending> ends it, and leaves no process
      When <step>
      Then the screen shows "not edited: <message>"
      And the screen does not show "TWO"
      And Pi has 0 running processes
      And the Lua expression "not vim.bo.modified" is true

      Examples:
        | ending         | step               | message               |
        | CTRL-C         | I press "<C-c>"    | cancelled             |
        | An abort       | I run ":Pi abort"  | cancelled             |
        | A reload       | I run ":Pi reload" | cancelled             |
        | A wiped buffer | I run ":bwipeout"  | the buffer was closed |
        | Pi's death     | Pi is killed       | Pi ended (signal 9)   |

    Scenario: Leaving Neovim leaves no process
      When I run ":qall"
      Then Pi has 0 running processes
