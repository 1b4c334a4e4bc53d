Feature: A demanding user's options
  init.lua, beside this file, has them. None gives a traceback, half a panel or a prompt to press ENTER.

  Background:
    Given the editor must not ask to press ENTER
    And the project is a copy of "."
    And a file "~/.config/nvim/plugin/demanding.lua" containing:
      """
      dofile("init.lua")
      """
    And a file "src/cart.txt" containing:
      """
      let total = price * count
      let n = 1
      """

  Scenario: Sessions take turns in windows with 'winfixbuf'
    Given the model replies "First."
    And the model replies "Second."
    When I run ":Pi ask One"
    And the screen shows "First."
    And I run ":Pi start second"
    And I run ":Pi ask Two"
    Then the screen shows "Second."
    When I run ":Pi stop"
    Then the screen shows "First."
    And the Lua expression "vim.wo[vim.fn.bufwinid('transcript')].winfixbuf" is true

  Scenario: A component takes keys in a window with 'winfixbuf'
    Given Pi has its example extension "tools"
    When I run ":Pi /tools"
    Then the screen shows "Tool Configuration"
    And the Lua expression "vim.fn.mode() == 't'" is true
    When I press "<Esc>"
    Then the screen does not show "Tool Configuration"

  Scenario: With no command line a message shows, and takes no key
    When I run ":edit src/cart.txt"
    And I run ":Pi nothing"
    Then the editor reports the error "no subcommand nothing"
    And the screen shows "pivi: no subcommand nothing; see :help :Pi"
    When I press "x"
    Then the Lua expression "vim.fn.getline(1) == 'et total = price * count'" is true

  Scenario Outline: A prompt is answered on a screen of <columns> by <rows>
    Given the editor is <columns> columns by <rows> rows
    And the model replies "Tiny."
    When I run ":edit src/cart.txt"
    And I run ":<before>"
    And I run ":Pi"
    And I press "Hi<C-s>"
    Then the screen shows "Tiny."
    When I press "<Esc>q"
    Then the Lua expression "vim.fs.basename(vim.fn.bufname()) == 'cart.txt' and vim.fn.tabpagenr('$') == 1" is true

    Examples:
      | columns | rows | before                                |
      | 20      | 6    | echo                                  |
      | 40      | 10   | split \| split \| split               |
      | 80      | 24   | set winheight=10 winminheight=10      |
      | 120     | 12   | set winwidth=70 winminwidth=70        |

  Scenario: With no room at all, no window is left, and the draft is kept
    Given the editor is 40 columns by 3 rows
    When I run ":edit src/cart.txt"
    And I run ":1Pi"
    Then the editor reports the error "no room for its windows"
    And the Lua expression "vim.fn.winlayout()[1] == 'leaf' and vim.fn.tabpagenr('$') == 1" is true
    When the editor is 80 columns by 24 rows
    And I run ":Pi"
    Then the screen shows "let total = price * count"

  Scenario: The folder of a session stays under 'autochdir'
    Given the model calls "edit" with:
      """
      {"path": "src/cart.txt", "edits": [{"oldText": "n = 1", "newText": "n = 2, and a line that is longer than 'textwidth' allows"}]}
      """
    And the model replies "Edited."
    When I run ":Pi"
    And Pi is idle
    And I press "<Esc><C-w>k<C-w>k:edit src/cart.txt<CR>"
    And I run ":Pi ask Go"
    Then the screen shows "Edited."
    And the file "src/cart.txt" contains "let n = 2, and a line that is longer than 'textwidth' allows"

  Scenario Outline: A selection made with <keys> is what `y` takes
    Given the model replies "Seen."
    When I run ":edit src/cart.txt"
    And I press "<keys>"
    And I run ":Pi ask Why?"
    Then the screen shows "Seen."
    And the model was sent "\n<text>\n"

    Examples:
      | keys       | text                         |
      | wve        | total                        |
      | w<C-v>j5l  | total\nn = 1                 |

  Scenario: A Neovim that may change no file still has a prompt
    Given the model replies "Read only."
    When I run ":set nomodifiable readonly"
    And I run ":Pi"
    And I press "Hi<C-s>"
    Then the screen shows "Read only."

  Scenario: A hunk on the last line shows whole under a large 'scrolloff'
    Given the model calls "edit" with:
      """
      {"path": "cart.txt", "edits": [{"oldText": "n = 1", "newText": "n = 2"}]}
      """
    And the model replies "Edited."
    When I run ":edit src/cart.txt"
    And I run ":call append(0, range(100)) | write"
    And I run ":Pi review on"
    And I run ":Pi ask Go"
    And the screen shows "review cart.txt"
    And I press "ga"
    Then the screen shows "▸ 1/1  ga accept"
    When I press "ga"
    Then the screen shows "Edited."
    And the Lua expression "vim.wo.scrolloff == 999" is true
