Feature: Calls that are not run, and exact files

  Scenario: A call gets its result from the script, while the same call beside it runs
    Given Pi has a stand-in for the tool "web_search"
    And a file "dos.txt" made of:
      """
      "a\r\n"
      2
      "b"
      """
    And the model calls "bash" with:
      """
      {"command": "echo x >> ran.txt"}
      """
    And the call is not run, and fails with:
      """
      No space left on device
      """
    And the model also calls "bash" with:
      """
      {"command": "echo x >> ran.txt"}
      """
    And the model also calls "web_search" with:
      """
      {"query": "tides"}
      """
    And the call is not run, and returns:
      """
      High water is at six.
      """
    And the model also calls "write" with:
      """
      {"path": "/dev/null/outside.txt", "content": "x"}
      """
    And the call is not run, and returns:
      """
      Written.
      """
    And the model replies "Done."
    When Pi is prompted with "Go"
    Then the tool "bash" failed with "No space left"
    And the tool "web_search" returned "High water is at six."
    And the tool "write" returned "Written."
    And Pi is idle
    And the file "ran.txt" is:
      """
      x
      """
    And the shell command "od -An -tx1 dos.txt | tr -d ' '" prints "610d0a0a0a62"
