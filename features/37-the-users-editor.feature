@goal-37
Feature: The user's editor
  pivi is a guest: it changes nothing global, and lives with the user's settings.

  Boundary: No third-party plugin is tried; features/demanding has more of a user's options. <Plug>(pivi-edit) is global, but has no key.

  Background:
    Given the editor must not ask to press ENTER
    And a file "src/a.txt" containing:
      """
      apples
      pears
      """

  @default-options
  Scenario: No global key or option is set, and the source window stays as it was
    Given the editor is 160 columns by 40 rows
    And the model calls "edit" with:
      """
      {"path": "src/b.txt", "edits": [{"oldText": "old", "newText": "new"}]}
      """
    And the model replies "Done."
    And a file "src/b.txt" containing:
      """
      old
      """
    When I run ":edit src/a.txt | setlocal number nowrap foldmethod=indent | 2"
    And I run Lua:
      """
      source = vim.api.nvim_get_current_win()
      function look()
        local state = { buffer = vim.api.nvim_win_get_buf(source), cursor = vim.api.nvim_win_get_cursor(source) }
        for name, info in pairs(vim.api.nvim_get_all_options_info()) do
          state[name] = vim.api.nvim_win_call(source, function()
            return { vim.api.nvim_get_option_value(name, { scope = "global" }), info.scope == "win" and vim.wo[name] }
          end)
        end
        -- Neovim sets these itself, with every window's size and every filetype.
        state.scroll, state.syntax = nil, nil
        for _, mode in ipairs({ "n", "i", "x", "s", "o", "c", "t" }) do
          state["keys " .. mode] = vim.tbl_map(function(key) return key.lhs end, vim.api.nvim_get_keymap(mode))
        end
        return state
      end
      before = look()
      function changed()
        local now = look()
        return table.concat(vim.tbl_filter(function(key) return not vim.deep_equal(now[key], before[key]) end, vim.tbl_keys(now)), " ")
      end
      """
    And I run ":Pi ask Change it"
    Then the screen shows "Done."
    And the Lua expression "vim.api.nvim_get_current_win() == source" is true
    When I run ":Pi"
    And I type "/"
    And I run ":Pi detail"
    And I press "q"
    And I run ":Pi diff"
    And I press "q"
    Then the Lua expression "changed()" equals:
      """
      """
    When I go to the transcript
    And I press "q"
    Then the Lua expression "vim.deep_equal(vim.api.nvim_list_wins(), { source })" is true
    And the Lua expression "changed()" equals:
      """
      """

  Scenario: Keys are buffer-local, and each has a description and a Plug name
    When I run ":Pi"
    And I run Lua:
      """
      keys, bare = 0, {}
      for _, win in ipairs(vim.api.nvim_list_wins()) do
        local buf = vim.api.nvim_win_get_buf(win)
        local plugs = {}
        for _, key in ipairs(vim.api.nvim_buf_get_keymap(buf, "n")) do
          plugs[key.desc or ""] = plugs[key.desc or ""] or key.lhs:find("^<Plug>%(pivi%-")
        end
        for _, key in ipairs(vim.api.nvim_buf_get_keymap(buf, "n")) do
          keys = keys + 1
          table.insert((key.desc and plugs[key.desc]) and {} or bare, key.lhs)
        end
      end
      """
    Then the Lua expression "keys >= 30 and #bare == 0" is true

  Scenario: The user's filetype settings win, also when the windows are opened again
    Given a file "~/.config/nvim/init.lua" containing:
      """
      vim.api.nvim_create_autocmd("FileType", { pattern = "pivi", callback = function()
        vim.opt_local.number = true
        vim.opt_local.wrap = false
        vim.keymap.set("n", "K", "<Cmd>let g:mine = 1<CR>", { buffer = true })
      end })
      vim.api.nvim_create_autocmd("FileType", { pattern = "pivi-prompt", callback = function()
        vim.keymap.set("i", "<CR>", "<Plug>(pivi-send)", { buffer = true })
      end })
      """
    And the model replies "Sent with Enter."
    When I run ":Pi"
    And I press "Hello<CR>"
    Then the screen shows "Sent with Enter."
    When I press "<Esc>q"
    And I run ":Pi"
    And I go to the transcript
    And I press "K"
    Then the Lua expression "vim.wo.number and not vim.wo.wrap and vim.wo.foldmethod == 'manual' and vim.g.mine == 1" is true

  Scenario: g? lists the user's own keys in the tree and in a dialog
    Given a file "~/.config/nvim/init.lua" containing:
      """
      vim.api.nvim_create_autocmd("FileType", { pattern = "pivi-tree", callback = function()
        vim.keymap.del("n", "c", { buffer = true })
        vim.keymap.set("n", "F", "<Plug>(pivi-fork)", { buffer = true })
      end })
      vim.api.nvim_create_autocmd("FileType", { pattern = "pivi-dialog", callback = function()
        vim.keymap.del("n", "q", { buffer = true })
        vim.keymap.set("n", "X", "<Plug>(pivi-close)", { buffer = true })
      end })
      """
    And Pi has its example extension "rpc-demo"
    And the model replies "Discovery."
    When I run ":Pi ask Which apple is first?"
    And Pi is idle
    And I run ":Pi tree"
    And the cursor is on a line with "◀ here"
    And I press "g?"
    Then the screen shows "F      Change this prompt and send it anew"
    And the screen shows "q      Close the page"
    When I press "qq"
    And I go to the prompt
    And I press "i/rpc-editor<C-s>"
    Then the screen shows "Line 3"
    When I press "<Esc>g?"
    Then the screen shows "  X         Cancel"
    And the screen shows "<C-s>     Send the text"
    When I press "qX"
    Then the screen shows "Editor cancelled"

  Scenario: Under a full init
    Given a file "~/.config/nvim/init.lua" containing:
      """
      vim.o.hidden, vim.o.autochdir, vim.o.splitright, vim.o.splitbelow = false, true, true, true
      vim.o.number, vim.o.relativenumber, vim.o.signcolumn, vim.o.cursorline = true, true, "yes", true
      vim.o.foldmethod, vim.o.foldlevel, vim.o.scrolloff, vim.o.laststatus = "indent", 99, 8, 3
      vim.o.list, vim.o.spell, vim.o.wrap, vim.o.confirm, vim.o.ignorecase = true, true, false, true, true
      vim.keymap.set("n", "z", "<Nop>")
      vim.ui.select = function(items, options, choose)
        asked = options.prompt
        vim.schedule(function() choose(items[#items], #items) end)
      end
      """
    And the editor is 140 columns by 30 rows
    And a file "src/b.txt" containing:
      """
      quinces
      """
    And the model calls "read" with:
      """
      {"path": "b.txt"}
      """
    And the model replies "I read it."
    When I run ":edit src/a.txt"
    And I press "Ounsaved<Esc>"
    And I run ":Pi"
    And I type "Read it"
    And I press "<C-s>"
    Then the screen shows:
      """
      ✓ read b.txt · 1 line

      I read it.
      """
    And the screen shows "○ idle · scripted/one"
    When I type "half a thought"
    And I run ":Pi model"
    Then the screen shows "scripted/two"
    And the Lua expression "asked == 'Model'" is true
    When I go to the transcript
    And I go to the line with "read b.txt"
    And I press "<CR>"
    Then the cursor is on a line with "quinces"
    And the Lua expression "vim.wo.number and vim.wo.foldmethod == 'indent' and vim.wo.statuscolumn == ''" is true
    And the screen shows "unsaved"
    When I go to the transcript
    And I press "q"
    And I run ":Pi"
    Then the prompt is "half a thought"
    And the transcript contains "I read it."

  Scenario: With only the transcript open, a file gets a window with the user's own options
    Given the model calls "read" with:
      """
      {"path": "src/a.txt"}
      """
    And the model replies "I read it."
    When I run ":set number nowrap foldmethod=marker"
    And I run ":Pi ask Read it"
    And the screen shows "I read it."
    And I go to the transcript
    And I run ":only"
    And I go to the line with "read src/a.txt"
    And I press "<CR>"
    Then the cursor is on a line with "apples"
    And the Lua expression "{ vim.wo.number, vim.wo.wrap, vim.wo.foldmethod, vim.wo.statuscolumn, vim.wo.conceallevel }" equals:
      """
      { true, false, "marker", "", 0 }
      """
