Feature: The user's windows
  The panel is a guest among them, whatever the user does from it.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 140 columns by 30 rows
    And a file "a.txt" containing:
      """
      apples
      """
    And a file "b.txt" containing:
      """
      beans
      peas
      """
    And a file "c.txt" containing:
      """
      cherries
      """
    And I run Lua:
      """
      function layout(frame)
        frame = frame or vim.fn.winlayout()
        if frame[1] == "leaf" then
          return vim.fs.basename(vim.fn.bufname(vim.fn.winbufnr(frame[2]))) .. (vim.wo[frame[2]].diff and "*" or "")
        end
        return "(" .. table.concat(vim.tbl_map(layout, frame[2]), frame[1] == "row" and " | " or " / ") .. ")"
      end
      """

  Scenario Outline: :<command> from the <part> opens in a code window
    Given the editor is <columns> columns by 30 rows
    When I run ":edit a.txt"
    And I run ":Pi"
    And I type "half a thought"
    And I go to the <part>
    And I press "<Esc>:<command><CR>"
    Then the Lua expression "layout()" equals:
      """
      <layout>
      """
    And the cursor is on a line with "<line>"
    And the Lua expression "vim.wo.statuscolumn == '' and vim.fn.winheight(vim.fn.bufwinid('prompt')) == 3" is true
    And the prompt is "half a thought"

    Examples:
      | command               | part       | columns | line  | layout                                      |
      | edit b.txt            | prompt     | 140     | beans | (b.txt \| (transcript / prompt))            |
      | edit +2 b.txt         | transcript | 80      | peas  | (b.txt / transcript / prompt)               |
      | vimgrep peas b.txt    | prompt     | 140     | peas  | (b.txt \| (transcript / prompt))            |
      | split b.txt           | prompt     | 140     | beans | ((b.txt / a.txt) \| (transcript / prompt))  |
      | vsplit b.txt          | prompt     | 80      | beans | ((b.txt \| a.txt) / transcript / prompt)    |
      | botright vsplit b.txt | transcript | 140     | beans | (a.txt \| (transcript / prompt) \| b.txt)   |

  Scenario: A new tab page, and a second window on the transcript, stay as they were asked for
    When I run ":edit a.txt"
    And I run ":Pi"
    And I press "<Esc>:tabedit b.txt<CR>"
    Then Pi is idle
    And the Lua expression "layout() == 'b.txt'" is true
    When I run ":tabclose"
    And I go to the transcript
    And I run ":split"
    Then Pi is idle
    And the Lua expression "layout() == '(a.txt | (transcript / transcript / prompt))'" is true

  Scenario Outline: A diff stands when <what>
    Given the model calls "<tool>" with:
      """
      <arguments>
      """
    And the model replies "There."
    When I run ":edit a.txt | vertical rightbelow diffsplit b.txt"
    And I run ":<before>"
    And I run ":Pi ask Show me"
    Then the screen shows "cherries"
    And the Lua expression "layout()" equals:
      """
      (c.txt | a.txt* | b.txt* | (transcript / prompt))
      """
    And the Lua expression "#vim.tbl_filter(function(win) return vim.wo[win].scrollbind end, vim.api.nvim_list_wins()) == 2" is true
    When I run ":<after>"
    Then the screen shows "There."

    Examples:
      | what                   | tool      | arguments                              | before       | after                        |
      | the model shows a file | nvim_open | {"path": "c.txt"}                      | echo         | echo                         |
      | pivi follows a read    | read      | {"path": "c.txt"}                      | Pi follow    | echo                         |
      | an edit is reviewed    | write     | {"path": "c.txt", "content": "plums"}  | Pi review on | 1wincmd w \| normal gA       |

  Scenario: The panel looks the same in a second tab page
    Given the model replies "It is `so`."
    When I run ":set number"
    And I run ":Pi ask Is it?"
    And the screen shows "It is so."
    And I run ":tabnew"
    And I run ":Pi"
    Then the screen shows "❯ Is it?"
    And the screen shows "It is so."
    And the screen shows "❯ Ask Pi…"

  Scenario: A plugin that deletes the prompt's buffer and keeps its window leaves no file there
    When I run ":edit a.txt"
    And I run ":Pi"
    And I press "half a thought<Esc>"
    And I run ":let prompt = bufnr() | buffer a.txt | execute 'bdelete!' prompt"
    Then the Lua expression "layout() == '(a.txt | transcript)'" is true
    When I run ":Pi"
    Then the prompt is "half a thought"

  Scenario: With a file still to edit, the panel stays closed for the second quit
    When I run ":args a.txt b.txt"
    And I run ":Pi"
    And Pi is idle
    And I press "<Esc><C-w>h:q<CR>"
    Then the editor reports the error "E173"
    And Pi is idle
    And the Lua expression "layout() == 'a.txt'" is true

  Scenario: The panel is not made anew while the editor leaves
    When I run ":edit a.txt"
    And I run ":Pi"
    And Pi is idle
    And I press "<Esc><C-w>h"
    And I run ":autocmd VimLeave * call writefile([winnr('$') .. ' window'], 'left.txt')"
    And the editor is restarted
    Then the file "left.txt" contains "1 window"

  Scenario: The transcript has its rows back after a tall window has come and gone
    When I run ":Pi"
    And I run ":botright new | resize 27"
    And I run ":close"
    Then the Lua expression "vim.fn.winheight(vim.fn.bufwinid('prompt')) == 3" is true
    And the screen shows ":help pivi"

  Scenario: A file takes the place of a start screen
    Given the model calls "nvim_open" with:
      """
      {"path": "c.txt"}
      """
    And the model replies "There."
    When I run ":setlocal buftype=nofile bufhidden=wipe filetype=snacks_dashboard"
    And I run ":Pi ask Show me"
    Then the screen shows "There."
    And the Lua expression "layout() == '(c.txt | (transcript / prompt))'" is true

  Scenario Outline: <keys> in the last window of the user's leaves
    When I run ":edit a.txt"
    And I run ":Pi"
    And Pi is idle
    And I type "half a thought"
    And I press "<Esc><C-w>hAs<Esc>"
    And I run ":<before>"
    And I press "<keys>"
    Then the editor exits with code 0
    And the file "a.txt" contains "appless"

    Examples:
      | keys   | before                     |
      | :wq<CR> | echo                       |
      | ZZ     | Pi follow                  |
      | :x<CR> | help \| wincmd p           |
      | :q<CR> | write \| close \| wincmd k |

  Scenario: The panel is back when Neovim refuses to quit
    When I run ":edit a.txt"
    And I run ":Pi"
    And Pi is idle
    And I press "half a thought<Esc><C-w>hAs<Esc>"
    And I run ":set nohidden | vertical resize 30"
    And I run ":lua quit = { pcall(vim.cmd.quit) }"
    Then the Lua expression "quit[2]:find('E37') ~= nil" is true
    And the Lua expression "layout() == '(a.txt | (transcript / prompt))' and vim.fn.winwidth(0) == 30" is true
    And the prompt is "half a thought"

  Scenario: A quit of one window does not end a run
    Given the model holds its next reply
    And the model replies "Still here."
    When I run ":edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press ":q<CR>"
    Then the screen shows "Pi is still working; :qall ends it"
    When the model is released
    Then the screen shows "Still here."

  Scenario Outline: An editor session with <options> leaves no dead window
    When I run ":edit a.txt"
    And I run ":Pi"
    And Pi is idle
    And I run ":set sessionoptions+=<options> | mksession"
    And the editor is restarted
    And I run ":lua before = vim.o.shortmess"
    And I run ":source Session.vim"
    Then the Lua expression "#vim.api.nvim_list_wins() == 1 and vim.fn.bufname() == 'a.txt'" is true
    And the Lua expression "vim.fn.execute('ls!'):find('pivi:') == nil" is true
    And the Lua expression "vim.o.shortmess == before" is true
    When I run ":Pi"
    Then the screen shows "A new conversation"

    Examples:
      | options      |
      | blank        |
      | localoptions |
