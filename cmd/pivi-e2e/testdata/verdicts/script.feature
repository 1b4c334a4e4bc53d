Feature: Scripts that cannot be played

  Scenario: A value is not in the result
    Fails: request 2 could not be answered: the value "id" is to match #(\d+) in the newest result of "bash", which is "no number
    Lacks: no reply scripted
    Given the model calls "bash" with:
      """
      {"command": "echo no number"}
      """
    And the model takes "id" from the result of "bash" with "#(\d+)"
    And the model replies "It is {{id}}."
    When Pi is prompted with "Hi"
    Then Pi is idle

  Scenario: The wire comes after the start of Pi
    Fails: request 2 could not be answered: it did not come over HTTP
    Fails: the step that serves the model over HTTP, after which no Pi started
    Given the model replies "Hello."
    When Pi is prompted with "Hi"
    Then Pi is idle
    Given the model is served in OpenAI's format
    When Pi is prompted with "Again"
    Then Pi is idle

  Scenario: A stand-in has no answer, and its caller does not mind
    Fails: script guard, step 0: a stand-in program has no answer for: gh pr merge
    Lacks: pr list
    Given a program "gh" that prints "#7" when given "pr list"
    When the shell command "gh pr list; gh pr merge; true" is run
