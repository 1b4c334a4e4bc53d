@hosted
Feature: A broken component harms only itself

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 119 columns by 30 rows
    And Pi has the extension "../fixtures/broken.ts"
    And the model replies "Going on."

  Scenario Outline: One that <does> is taken down and named
    When I run ":Pi /break <fault>"
    Then the editor reports the error "broken.ts: its <said>"
    When I run ":Pi ask Hi"
    Then the screen shows "Going on."
    And Pi was started 1 time

    Examples:
      | does               | fault   | said                                                 |
      | cannot be made     | factory | widget \"w\" was taken down: snapped                 |
      | throws as it draws | render  | footer was taken down: snapped                       |
      | floods             | flood   | header was taken down: it draws over 20000 lines     |
      | cannot be placed   | visible | component was taken down: snapped                    |
      | starts no program  | spawn   | components were taken down: spawn no-such-program    |

  Scenario: One whose timer throws takes its extension's components down, and Pi goes on
    When I run ":Pi /break timer"
    Then the editor reports the error "broken.ts: its components were taken down: snapped"
    When I run ":Pi ask Hi"
    Then the screen shows "Going on."
    And the screen does not show "Ticking"
    And the Lua expression "select(2, vim.fn.execute('messages'):gsub('taken down', '')) == 1" is true
    And Pi was started 1 time

  Scenario: One that stops the screen and throws leaves the others working
    When I run ":Pi /break stop"
    Then the editor reports the error "broken.ts: its component was taken down: snapped"
    When I run ":Pi ask Hi"
    Then the screen shows "Going on."
    And the screen shows "Still sound"
    When I run ":Pi /break key"
    Then the screen shows "Brittle"

  Scenario: One that always asks to be drawn again starves nothing
    When I run ":Pi /break storm"
    And I run ":Pi ask Hi"
    Then the screen shows "Going on."
    And the screen shows "Storming"

  Scenario: One that throws at a key gives the keys back
    When I run ":Pi prompt"
    And I press "/break key<C-s>"
    And Pi is settled
    And I press "x"
    Then the editor reports the error "broken.ts: its component was taken down: snapped"
    When Pi is idle
    And I press "Hi<C-s>"
    Then the screen shows "Going on."

  Scenario: One that outlives its session is taken down
    When I run ":Pi /break stale"
    And Pi is settled
    And the screen shows "Screen of one"
    And Pi starts a new session
    Then the editor reports the error "broken.ts: its component outlived its session"
    When Pi is idle
    And I run ":Pi ask Hi"
    Then the screen shows "Going on."
    And the screen does not show "of one"
    And Pi was started 1 time

  Scenario: A renderer that throws leaves pivi's own look
    When I run ":Pi /send"
    Then the editor reports the error "broken.ts: its renderer of \"brittle\" was taken down: snapped"
    When I run ":Pi ask Hi"
    Then the screen shows "Going on."
    And the screen shows "Plain words"
