Feature: git-checkpoint
  Each turn that follows a tool's result stores the working tree, and a fork there offers to bring it back.
  It forgets them all when the run ends, so these scenarios fork while the model holds its last reply.

  Background:
    Given Pi has its example extension "git-checkpoint"
    And a file "tide.txt" containing:
      """
      six
      """
    And the model calls "bash" with:
      """
      {"command": "echo seven > tide.txt # the change"}
      """
    And the model calls "bash" with:
      """
      {"command": "echo six > tide.txt # taken back"}
      """

  Rule: In a repository

    Background:
      Given the project is a git repository

    Scenario Outline: A fork offers the code of that turn, and the user says <answer>
      Given the model holds its next reply
      And the model replies "Never heard."
      When Pi is prompted with "Move the tide"
      And the model is holding
      And Pi forks the session at "the change"
      And I answer the dialog "Restore code state?" with "<answer>,"
      Then Pi notified "Code restored to checkpoint" <notices> times
      And the file "tide.txt" contains "<tide>"
      And Pi does not have the message "assistant" with "taken back"
      And the shell command "git stash list" does not print "stash"

      Examples:
        | answer | tide  | notices |
        | Yes    | seven | 1       |
        | No     | six   | 0       |

    Scenario: A turn with a clean tree has no checkpoint
      Given the model holds its next reply
      And the model replies "Never heard."
      When Pi is prompted with "Move the tide"
      And the model is holding
      And Pi forks the session at "taken back"
      Then Pi is idle

    Scenario: Once the run has ended, a fork offers nothing
      Given the model replies "Done."
      When Pi is prompted with "Move the tide"
      And Pi is idle
      And Pi forks the session at "the change"
      Then Pi is idle
      And the file "tide.txt" contains "six"

  Rule: Elsewhere

    Scenario: It asks git at every turn, and does without an answer
      Given a program "git" that fails with code 128 and "fatal: not a git repository"
      And the model replies "Done."
      When Pi is prompted with "Move the tide"
      Then the program "git" was called with "stash create"
      And the program "git" was called 3 times
