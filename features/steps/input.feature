Feature: Input is the same with and without a terminal

  Scenario Outline: A paste is text, in any mode
    When I paste:
      """
      :one <CR>
        two
      """
    And I type "Go3"
    And I press "<Esc>"
    Then the Lua expression "vim.fn.join(vim.fn.getline(1, '$'), '|') == ':one <CR>|  two|  3'" is true
    And the Lua expression "(vim.tbl_get(vim.api.nvim_get_chan_info(vim.api.nvim_list_uis()[1].chan), 'client', 'name') == 'nvim-tui') == <terminal>" is true

    Examples:
      | terminal |
      | false    |

    @drive
    Examples:
      | terminal |
      | true     |

  Scenario Outline: A message is seen although an earlier step had to dismiss its prompt
    When I run ":echo \"first\\n\" .. 6 * 7 .. 'nd'"
    And Pi is settled
    Then the screen shows "42nd"
    When I press "0"
    Then the screen does not show "42nd"
    And the Lua expression "(vim.tbl_get(vim.api.nvim_get_chan_info(vim.api.nvim_list_uis()[1].chan), 'client', 'name') == 'nvim-tui') == <terminal>" is true

    Examples:
      | terminal |
      | false    |

    @drive
    Examples:
      | terminal |
      | true     |
