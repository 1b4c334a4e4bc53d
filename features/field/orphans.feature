Feature: Orphans
  Pi and the processes of its tools end with the editor, however that ends. The leak guard is the judge.

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: <case>
    Given the model calls "bash" with:
      """
      {"command": "sleep 600 & echo yes > started; <work>"}
      """
    When I run ":Pi ask Go"
    And the file "started" contains "yes"
    And <end>
    Then Pi has 0 running processes

    Examples:
      | case                                    | work                     | end                  |
      | :qall while a tool runs                 | wait                     | I run ":qall"        |
      | :Pi stop while a tool runs              | wait                     | I run ":Pi stop"     |
      | SIGKILL while a tool runs               | wait                     | the editor is killed |
      | SIGKILL while a tool prints             | yes                      | the editor is killed |
      | SIGKILL while a tool ignores its signal | trap '' TERM HUP; wait   | the editor is killed |

  Scenario Outline: The user's own command ends too, when <end>
    When I run ":Pi bash sleep 600 & echo yes > started; wait"
    And the file "started" contains "yes"
    And <end>
    Then <ended>
    And Pi has 0 running processes

    Examples:
      | end                  | ended                        |
      | I run ":cquit"       | the editor exits with code 1 |
      | the editor is killed | Pi ends                      |

  Scenario: An extension that holds up the shutdown does not keep Pi alive
    Given Pi has the extension "../fixtures/never-ends.ts"
    When I run ":Pi"
    And Pi is idle
    And the editor is killed
    Then Pi exits with code 1
    And Pi has 0 running processes

  Scenario: A daemon that a finished command left outlives a killed Pi
    Given the model calls "bash" with:
      """
      {"command": "mkfifo gate; (cat gate > passed) >/dev/null 2>&1 &"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    And the screen shows "Done."
    And Pi is killed
    Then the editor reports the error "Pi ended"
    When I run ":call jobstart('echo alive > gate')"
    Then the file "passed" contains "alive"

  Scenario: A command that kills Pi with its first word ends too
    When I run ":Pi bash kill -s KILL $PPID; sleep 600"
    Then the editor reports the error "Pi ended (signal 9)"
    And Pi ends

  Scenario: Being watched changes nothing that a command can see
    When I run ":Pi bash echo flags $- and $(jobs | wc -l) jobs; wait; { true >&3; } 2>/dev/null || echo $((1+2)) is closed"
    Then the screen shows "flags hBc and 0 jobs"
    And the screen shows "3 is closed"
