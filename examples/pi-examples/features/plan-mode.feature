Feature: plan-mode
  Pi explores with read-only tools, proposes a plan, and then tracks its steps.

  Background:
    Given Pi has its example extension "plan-mode"

  Scenario: /plan takes the writing tools away, and gives them back
    When Pi is prompted with "/plan"
    Then Pi notified "Plan mode enabled"
    And Pi's status shows "⏸ plan"
    And Pi has the active tool "grep"
    And Pi does not have the active tool "write"
    And Pi does not have the active tool "edit"
    And Pi has the entry "plan-mode" with "\"enabled\":true"
    When Pi is prompted with "/todos"
    Then Pi notified "No todos"
    When Pi is prompted with "/plan"
    Then Pi notified "Plan mode disabled"
    And Pi's status does not show "plan"
    And Pi has the active tool "write"
    And Pi does not have the active tool "grep"

  Scenario: Its shortcut works in the terminal
    Given Pi runs in its terminal
    When I press "<C-A-p>"
    Then "⏸ plan" is highlighted as "warning"
    When I press "<C-A-p>"
    Then the screen does not show "⏸ plan"

  Scenario: With --plan only harmless commands run, and the model is told so until the mode ends
    Given Pi has the flags "--plan"
    And a file "notes.txt" containing:
      """
      The tide turns at six.
      """
    And the model calls "bash" with:
      """
      {"command": "rm notes.txt"}
      """
    And the model calls "bash" with:
      """
      {"command": "cat notes.txt"}
      """
    And the model replies "I can only look."
    When Pi is prompted with "Tidy up"
    Then the tool "bash" failed with "Plan mode: command blocked"
    And the tool "bash" returned "The tide turns at six."
    And request 1 matches "\[PLAN MODE ACTIVE\]"
    And the model was not offered the tool "write"
    Given the model replies "Now I could."
    When Pi is prompted with "/plan"
    And Pi is prompted with "And now?"
    Then request 4 does not match "PLAN MODE ACTIVE"

  Rule: A plan leads to a choice

    Background:
      Given Pi has the flags "--plan"
      And the model replies:
        """
        Plan:
        1. Sort the **tide** tables
        2. Print the almanac
        """

    Scenario: Staying keeps the plan, and the tools stay away
      When Pi is prompted with "Make a plan"
      Then the picker offers exactly:
        """
        Execute the plan (track progress)
        Stay in plan mode
        Refine the plan
        """
      When I choose "Stay" in the picker
      And Pi is prompted with "/todos"
      Then Pi notified "1. ○ Sort the tide tables\n2. ○ Print the almanac"
      And Pi does not have the active tool "write"

    Scenario: Refining sends the plan back with the user's words
      Given Pi runs in its terminal
      And the model replies "I will think again."
      And the model replies "Plan:\n1. Sort only the spring tides"
      When Pi is prompted with "Make a plan"
      And I choose "Refine" in the picker
      And I answer the dialog "Refine the plan" with "Only the spring tides"
      Then the model was sent "Only the spring tides"
      And Pi has the message "plan-todo-list" with "2. ☐ Print the almanac"
      And Pi has the entry "plan-mode" with "Sort only the spring tides"

    Scenario: Executing ticks the steps off, also across a restart
      Given Pi runs in its terminal
      And the model replies "Starting."
      And the model replies "Sorted. [DONE:1]" when sent "Execute the plan"
      When Pi is prompted with "Make a plan"
      And I choose "Execute" in the picker
      Then Pi's status shows "📋 1/2"
      And the screen shows:
        """
        ☑ Sort the tide tables
        ☐ Print the almanac
        """
      And "Sort the tide tables" is highlighted as "strikethrough"
      And Pi has the active tool "write"
      When Pi is restarted
      Then Pi's widget shows "☑ Sort the tide tables\n☐ Print the almanac"
      Given the model replies "Printed. [DONE:2]"
      When Pi is prompted with "Go on"
      Then request 4 matches "Remaining steps:\n2\. Print the almanac"
      And Pi's widget does not show "almanac"
      And Pi's status does not show "📋"
      Given the model replies "You are welcome."
      When Pi is prompted with "Thanks"
      Then Pi has the message "plan-complete" with "Plan Complete!"

    Scenario Outline: Other words also finish the plan: <where>
      Given the model replies "Starting."
      And the model thinks "<thought>"
      And the model replies "<answer>"
      When Pi is prompted with "Make a plan"
      And I choose "Execute" in the picker
      Then the model was called 3 times
      And Pi has the entry "plan-mode" with "\"executing\":true"
      And Pi's widget does not show "almanac"

      Examples:
        | where           | thought                        | answer                  |
        | in the thinking | Step 1 is done. And [Done: 2]. | There.                  |
        | all at once     | Quick work.                    | The plan is complete.   |
