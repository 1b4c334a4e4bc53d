@rewind
Feature: A buffer follows its file
  When a command moves an open file, the buffer takes the new name and keeps all else. Going back takes it back.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "src/cart.txt" containing:
      """
      apples
      pears
      plums
      quinces
      sloes
      """
    And a file "~/.config/nvim/init.lua" containing:
      """
      function listed()
        return table.concat(vim.tbl_map(function(info) return vim.fn.fnamemodify(info.name, ":.") end, vim.fn.getbufinfo({ buflisted = 1 })), " ")
      end
      """
    And the project is a git repository
    When I run ":edit src/cart.txt"

  Scenario Outline: After <case>, unsaved text is saved under the new name
    Given the model calls "bash" with:
      """
      {"command": "<command>"}
      """
    And the model replies "Moved."
    When I press "3GAtones<Esc>"
    And I run ":Pi ask Move it"
    Then the screen shows "src/cart.txt is now <name>; its buffer follows"
    And Pi is idle
    And the Lua expression "listed() == '<name>' and vim.fn.line('.') == 3" is true
    When I run ":write"
    Then the file "<name>" contains "<first>\npears\nplumstones"
    And the file "src/cart.txt" does not exist

    Examples:
      | case                    | command                                         | name           | first  |
      | git mv                  | git mv src/cart.txt src/basket.txt              | src/basket.txt | apples |
      | a folder's move         | mv src lib                                      | lib/cart.txt   | apples |
      | a change of letter case | git mv src/cart.txt src/Cart.txt                | src/Cart.txt   | apples |
      | a move and an edit      | mv src/cart.txt b.txt; sed -i s/app/APP/ b.txt  | b.txt          | APPles |

  Scenario: The model's next edit goes to that buffer, and a rewind and its undo take it along
    Given the model calls "bash" with:
      """
      {"command": "git mv src/cart.txt cart.md"}
      """
    And the model calls "edit" with:
      """
      {"path": "cart.md", "edits": [{"oldText": "apples\npears\nplums\nquinces", "newText": "# Fruit"}]}
      """
    And the model replies "Moved."
    When I run ":Pi ask Move it"
    Then the buffer "cart.md" contains "# Fruit"
    And Pi is idle
    And the Lua expression "listed() == 'cart.md' and vim.bo.filetype == 'markdown'" is true
    When I run ":Pi rewind"
    And I choose "Move it" in the picker
    Then the buffer "src/cart.txt" contains "apples"
    And the Lua expression "listed() == 'src/cart.txt' and vim.bo[1].filetype == 'text'" is true
    And Pi is idle
    When I run ":Pi rewind undo"
    Then the Lua expression "listed() == 'cart.md' and vim.fn.getbufoneline(1, 1) == '# Fruit'" is true

  Scenario: A rejected review takes the buffer back with its unsaved text
    Given the model calls "bash" with:
      """
      {"command": "git mv src/cart.txt basket.txt"}
      """
    And the model replies "Moved."
    When I press "Ame<Esc>"
    And I run ":Pi review on"
    And I run ":Pi ask Move it"
    Then the Lua expression "listed() == 'basket.txt'" is true
    And the screen shows "gx reject"
    When I press "gX"
    Then Pi is idle
    And the file "basket.txt" does not exist
    And the file "src/cart.txt" does not contain "applesme"
    When I run ":write"
    Then the file "src/cart.txt" contains "applesme"

  Scenario: Taking the move back in :Pi changes takes the buffer back
    Given the model calls "bash" with:
      """
      {"command": "mv src lib"}
      """
    And the model replies "Moved."
    When I run ":Pi ask Move it"
    Then the Lua expression "listed() == 'lib/cart.txt'" is true
    And Pi is idle
    When I run ":Pi changes"
    And the screen shows "renamed from src/cart.txt"
    And I press "gX"
    Then the Lua expression "listed() == 'src/cart.txt'" is true

  Scenario: The user's own shell command moves it
    When I press "Ame<Esc>"
    And I run ":Pi bash git mv src/cart.txt basket.txt"
    Then the screen shows "src/cart.txt is now basket.txt; its buffer follows"
    When I run ":write"
    Then the file "basket.txt" contains "applesme"
    And the file "src/cart.txt" does not exist

  Scenario: The user is told of a removed file, whose buffer keeps its text
    Given the model calls "bash" with:
      """
      {"command": "rm src/cart.txt; echo other > other.txt"}
      """
    And the model replies "Removed."
    When I press "Ame<Esc>"
    And I run ":Pi ask Remove it"
    Then the screen shows "src/cart.txt was removed; its buffer keeps the text"
    And Pi is idle
    When I run ":write"
    Then the file "src/cart.txt" contains "applesme\npears"

  Scenario: The new name gets its language server
    Given lua-language-server is installed
    And the model calls "bash" with:
      """
      {"command": "mv src/cart.txt cart.lua"}
      """
    And the model calls "bash" with:
      """
      {"command": "mv cart.lua basket.lua"}
      """
    And the model replies "Moved."
    When I run ":lua vim.lsp.config('lua', { cmd = { 'lua-language-server' }, filetypes = { 'lua' }, root_markers = { '.git' } }); vim.lsp.enable('lua')"
    And I run ":Pi ask Move it"
    Then the Lua expression "listed() == 'basket.lua' and #vim.lsp.get_clients({ bufnr = 1 }) == 1 and #vim.diagnostic.get(1) > 0" is true

  Scenario: Neovim asks before unsaved text replaces a change that came before the move
    Given the model calls "bash" with:
      """
      {"command": "sed -i s/sloes/SLOES/ src/cart.txt"}
      """
    And the model calls "bash" with:
      """
      {"command": "git mv src/cart.txt basket.txt"}
      """
    And the model replies "Moved."
    When I press "3GAtones<Esc>"
    And I run ":Pi ask Move it"
    Then the screen shows "Moved."
    And Pi is idle
    When I press ":write<CR>"
    Then the screen shows "The file has been changed since reading it"
    When I press "n"
    Then the editor asks to press ENTER after "has been changed since reading it"
    And the file "basket.txt" contains "SLOES"
    And the buffer "basket.txt" contains "plumstones"

  Scenario: A buffer that has followed a backup comes back when that is removed
    Given the model calls "bash" with:
      """
      {"command": "mv src/cart.txt src/cart.bak"}
      """
    And the model calls "bash" with:
      """
      {"command": "sed s/sloes/SLOES/ src/cart.bak > src/cart.txt"}
      """
    And the model calls "bash" with:
      """
      {"command": "rm src/cart.bak"}
      """
    And the model replies "Done."
    When I run ":Pi ask Shout"
    Then the buffer "src/cart.txt" contains "SLOES"
    And Pi is idle
    And the Lua expression "listed() == 'src/cart.txt'" is true
