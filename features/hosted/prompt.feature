@hosted
Feature: Extensions' shortcuts and completions work in the prompt

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 100 columns by 30 rows
    And Pi has the extension "../fixtures/prompt-helpers.ts"

  Scenario: A shortcut reads and writes the draft
    When I run ":Pi prompt"
    And Pi is idle
    And I press "ahoy there<C-A-u>"
    Then the prompt is "AHOY THERE"
    When I press "<Home><M-s>"
    Then the prompt is "[signed]AHOY THERE"

  Scenario: g? lists them, and pivi keeps its own keys
    When I run ":Pi prompt"
    And Pi is idle
    And I press "<Esc>g?"
    Then the screen shows "Shout the draft (prompt-helpers.ts)"
    And the screen shows "<C-Space>     Complete (prompt-helpers.ts); also after @ # ~"
    And the screen shows "<Plug>(pivi-shortcut-ctrl+q) Name it"
    When I press "q"
    And I run ":nmap <buffer> gN <Plug>(pivi-shortcut-ctrl+q)"
    And I press "gN"
    Then the screen shows "idle · Named"

  Scenario: They go with their Pi
    When I run ":Pi prompt"
    And Pi is idle
    And I run ":Pi stop"
    Then the Lua expression "vim.fn.maparg('<M-s>', 'i') == '' and vim.fn.maparg('<C-q>', 'i') ~= ''" is true

  Scenario: A listener to keys gets letters and Escape only while it is taking keys
    When I run ":Pi /fleet"
    And Pi is idle
    And I go to the prompt
    And I press "i<Esc>i"
    Then the screen does not show "ashore"
    When I press "<Down>j"
    Then the screen shows "ship 2"
    When I press "<Esc>jam"
    Then the screen shows "ashore"
    And the prompt is "jam"

  Scenario: A provider's items are offered, and it has its say on the one that is accepted
    When I run ":Pi prompt"
    And Pi is idle
    And I type "Sail å ~B"
    Then the screen shows "Brest  a port"
    And the screen does not show "Cádiz"
    When I press "<C-n><C-n><C-y>"
    Then the prompt is "Sail å Brest!"

  Scenario: A command's arguments complete
    When I run ":Pi prompt"
    And Pi is idle
    And I type "/sail C"
    Then the screen shows "Cádiz"
    When I press "<C-n><C-s>"
    Then the screen shows "Sailing to Cádiz"

  Scenario: An extension that replaces the editor is told no, once
    Given Pi has its example extension "modal-editor"
    When I run ":Pi prompt"
    Then the screen shows "modal-editor.ts cannot replace the editor"
    When I run ":Pi new"
    And Pi is idle
    Then the Lua expression "select(2, vim.fn.execute('messages'):gsub('cannot replace', '')) == 1" is true
