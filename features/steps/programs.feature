Feature: Git, shell commands and stand-in programs

  Scenario: The project is a repository, in which Pi commits
    Given a file "a.txt" containing:
      """
      apples
      """
    And the project is a git repository
    And the shell command "git branch --show-current" prints "main"
    And the shell command "git switch -c topic" is run
    And the model calls "bash" with:
      """
      {"command": "echo pears > a.txt && git commit -am 'Swap the fruit'"}
      """
    And the model replies "Done."
    When Pi is prompted with "Commit"
    Then the shell command "git log --format='%an: %s' topic" prints "Tester: Swap the fruit\nTester: First commit"
    And the shell command "git log main" does not print "Swap"
    And the shell command "git show main:a.txt" prints "apples"
    And the shell command "git config --list --show-scope" does not print "system"
    And the file "a.txt" does not contain "apples"

  Scenario: An empty project has the same commit in every run, whatever stands in for git
    Given a program "git" that prints "A stand-in"
    And the project is a git repository
    Then the shell command "cat .git/refs/heads/main" prints "20368854bc62a76bfe89045d5ef5729ed1c8e96e"
    And the program "git" was called 0 times
    And the shell command "git status" prints "A stand-in"
    And the shell command "bash -lc 'git status'" prints "A stand-in"

  Scenario: A stand-in answers Pi by its arguments
    Given a program "gh" that prints "#7" when given "pr list"
    And a program "gh" that, when given "pr view", prints:
      """
      Title: $HOME
      State: open
      """
    And a program "gh" that fails with code 4 and "Not allowed" when given "pr merge"
    And a program "gh" that prints "Usage"
    And the model calls "bash" with:
      """
      {"command": "gh pr list; gh pr view '$(a) \"b\"'; gh pr merge 2>errors; echo code $?; gh"}
      """
    And the model replies "Done."
    When Pi is prompted with "Look"
    Then the tool "bash" returned "#7\nTitle: $HOME\nState: open\ncode 4\nUsage"
    And the file "errors" contains "Not allowed"
    And the program "gh" was called with "view $(a) \"b\""
    And the program "gh" was not called with "pr close"
    And the program "gh" was called 4 times

  Scenario: A stand-in is called many times at once, with no environment, and with input
    Given a program "date" that prints:
      """
      noon
      """
    And a program "lint" that fails with code 2 and "Bad"
    And a program "pbcopy" that reads its input
    When the shell command "for i in $(seq 20); do env -i $(command -v date) $i >>log & done; wait" is run
    And the shell command "echo Hello | pbcopy" is run
    And the shell command "mkfifo open; pbcopy <>open" is run
    Then the program "date" was called 20 times
    And the shell command "grep -c noon log" prints "20"
    And the program "pbcopy" was given the input "Hello"
    And the program "pbcopy" was called 2 times
    And the shell command "echo unread | { lint; echo $?; cat; }" prints "Bad\n2\nunread"
