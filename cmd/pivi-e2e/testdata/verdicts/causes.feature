Feature: A failure names its cause

  Background:
    Given Pi has the extension "faulty.ts"

  Scenario: A tool hangs
    Fails: Still running: the tool "hang"
    Given the model calls "hang" with:
      """
      {}
      """
    When Pi is prompted with "Go"
    Then the tool "hang" returned "fine"

  Scenario: A tool hangs after the last step
    Fails: script guard
    Fails: Still running: the tool "hang"
    Given the model calls "hang" with:
      """
      {}
      """
    And the model replies "Never."
    When Pi is prompted with "Go"

  Scenario: A dialog is unanswered
    Fails: Still open: the confirm dialog "Light the kiln?\nIt takes an hour."
    Fails: Notices: warning: the kiln is cold
    Fails: a line of the log
    When I run ":lua vim.system({ 'pi', '--mode', 'rpc' }, { stdin = true }):write('{"type": "prompt", "message": "/ask"}\n')"
    Then Pi was started 0 times

  Scenario: A command throws
    Fails: at readField
    Fails: faulty.ts:
    Fails: no kiln was named
    Lacks: runner.ts
    When Pi is prompted with "/log-and-throw"

  Scenario: A gate throws
    Fails: at readField
    Given the model calls "hang" with:
      """
      {}
      """
    And the model replies "Done."
    When Pi is prompted with "/broken-gate"
    And Pi is prompted with "Go"

  Scenario: The project is not trusted
    Fails: Trust: The project is not trusted
    Given a file ".pi/prompts/tide.md" containing:
      """
      When is high water?
      """
    And the model replies "At six."
    When Pi is prompted with "/tide"
    Then request 1 matches "high water"

  Scenario: Three steps are undefined
    Fails: the nearest is: I run ":edit a.txt"
    Fails: And I pres "x"
    Fails: Then the screen show "x"
    When I rnu ":enew"
    And I pres "x"
    Then the screen show "x"
