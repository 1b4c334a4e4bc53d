Feature: setup()
  It is optional, and takes the options of the vim.g.pivi_* variables.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: Its options count, also after a reload, and it starts nothing
    Given a file "~/.config/nvim/init.lua" containing:
      """
      require("pivi").setup()
      require("pivi").setup({})
      require("pivi").setup({ start_insert = false, arguments = { "--thinking", "high" } })
      """
    Then the Lua expression "package.loaded['pivi.app'] == nil" is true
    And Pi has 0 running processes
    When I run ":Pi"
    And Pi is idle
    Then the Lua expression "vim.fn.mode() == 'n' and vim.bo.filetype == 'pivi-prompt'" is true
    When I run ":Pi reload"
    Then Pi was given the argument "high" 2 times

  Scenario: An unknown key is named, and the others count
    When I run ":lua require('pivi').setup({ reviw = true, start_insert = false })"
    Then the editor reports the error "setup(): reviw is not an option; did you mean review?"
    And the Lua expression "vim.g.pivi_start_insert == false" is true

  Scenario: Pi does not start with a wrong value
    When I run ":lua require('pivi').setup({ ask_before = 'bash' })"
    Then the editor reports the error "setup(): ask_before must be a list"
    When I run ":Pi"
    Then the editor reports the error "pivi_ask_before must be a list"
    And Pi has 0 running processes

  Scenario: An unknown variable is named at the first use
    When I run ":let g:pivi_askbefore = ['bash']"
    And I run ":Pi"
    Then the screen shows "vim.g.pivi_askbefore is not an option"
