@goal-15
Feature: The right docs
  nvim_help reads the manual of the Neovim that is running, and of its plugins.

  Boundary: Only English help files count, of plugins on 'runtimepath' or 'packpath'. A plugin manager may keep others elsewhere.

  Background:
    Given the editor must not ask to press ENTER

  Scenario: It reads the help of Neovim and of plugins, with or without a tags file
    Given a file "~/kiln/doc/kiln.txt" containing:
      """
      *kiln.txt*  Pottery
      An example defines no tag: >
          *:Fire*
      <
                                *:Fire*
      :Fire    Heats the kiln to 1200 degrees.

      ==============================
      Glazes are another subject.
      """
    And a file "~/site/pack/mine/opt/loom/doc/loom.txt" containing:
      """
      *loom-weft*  The weft runs across.
      """
    And the model calls "nvim_help" with:
      """
      {"tag": "shiftround"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": ":Fire"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": "loom-weft"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": ":Pi-help"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": "<C-w>v"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": "<C-o>"}
      """
    And the model replies "Read."
    When I run ":set runtimepath+=~/kiln packpath+=~/site"
    And I run ":Pi help How?"
    Then the screen shows "Read."
    And the tool "nvim_help" returned "Round indent to multiple of 'shiftwidth'"
    And the tool "nvim_help" returned "kiln.txt, lines 5-7:"
    And the tool "nvim_help" returned "Heats the kiln to 1200 degrees."
    And the tool "nvim_help" returned "The weft runs across."
    And the tool "nvim_help" returned ":[range]Pi help {question}"
    And the tool "nvim_help" returned "*:vsplit*"
    And the tool "nvim_help" returned "Older cursor position in jump list"
    And request 2 does not match "Glazes are|\*'wrap'\*"
    And every request begins with the one before
    And the Lua expression "vim.fn.winnr('$') == 3 and #vim.api.nvim_list_bufs() == 3" is true
    And the file "~/kiln/doc/tags" does not exist
    And the tool "nvim_help" returned "/doc/options.txt, lines "

  Scenario: An unknown tag gets near matches, in the working session too
    Given the model calls "nvim_help" with:
      """
      {"tag": "nvim_buf_set_lnies"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": "%[\\(\n| quit"}
      """
    And the model also calls "nvim_help" with:
      """
      {"tag": " "}
      """
    And the model replies "Read."
    When I run ":Pi ask How?"
    Then request 2 matches "No help tag is named nvim_buf_set_lnies\. Near matches:\n(.*\n){0,2}nvim_buf_set_lines\(\)"
    And the tool "nvim_help" failed with "No help tag is named nvim_buf_set_lnies"
    And the tool "nvim_help" failed with "No help tag is named %["
    And the tool "nvim_help" failed with "Give a help tag"
