Feature: Steps of one's own, and snapshots

  Scenario: Every kind of step, and every part of a pattern
    Given a note that says "größe \"日本\"\nsecond"
    And the editor is 60 columns by 10 rows
    When I open "note.txt" and mark line 2
    Then line 2 is marked
    When I add 1 line of:
      """
      é 😀 "quoted"
      """
    And I add 2 lines of:
      """
      more
      """
    Then "len("abc")" counts the added boxes
    And "3" counts the added box
    When I run ":set number cursorline | let @/ = '日本\|more' | call setline(2, getcwd())"
    And I run ":set hlsearch statusline=%t"
    Then the screen matches the snapshot "own/note"

  @fails
  Scenario: A check that gives a reason
    When I mark line 1
    Then line 2 is marked

  @fails
  Scenario: A check that throws
    Then "1" counts the added box
