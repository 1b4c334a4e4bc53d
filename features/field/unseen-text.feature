Feature: A write removes no text that the model has not seen
  Whoever has changed a file since the model read it, and however large the file is.

  Background:
    Given the editor must not ask to press ENTER
    And a file "a.txt" containing:
      """
      one
      two
      """
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """

  Scenario Outline: <who> adds a line while the model is busy elsewhere
    Given the model holds its next reply
    And the model calls "bash" with:
      """
      {"command": "true"}
      """
    And the model calls "write" with:
      """
      {"path": "link.txt", "content": "blind\n"}
      """
    And the model holds its next reply
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model calls "write" with:
      """
      {"path": "link.txt", "content": "informed\n"}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "once more\n"}
      """
    And the model replies "Done."
    When I run ":lua vim.uv.fs_symlink('a.txt', 'link.txt')"
    And I run ":Pi ask Go"
    And the model is holding
    And I run "<change>"
    And the file "a.txt" contains "mine"
    And the model is released
    Then the tool "write" failed with "that you have not read. Read all of it first"
    And the model is holding
    And the file "a.txt" contains "two\nmine"
    When the model is released
    Then the file "a.txt" contains "once more"

    Examples:
      | who             | change                                          |
      | The user        | :edit a.txt \| call append('$', 'mine') \| write |
      | Another program | :call writefile(['mine'], 'a.txt', 'a')         |

  Scenario: The read counts through a restart, and the model's own edit hides no other change
    Given the model replies "Read."
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":Pi ask Read"
    And Pi is idle
    And I run ":call writefile(['mine'], 'a.txt', 'a')"
    And the editor is restarted
    And I run ":Pi resume"
    And I run ":Pi ask Write"
    Then the tool "write" failed with "a.txt has changes that you have not read"
    And the file "a.txt" contains "1\ntwo\nmine"

  Scenario: A changed file must be read to its end, which may take several calls
    Given the model calls "bash" with:
      """
      {"command": "seq 3000 >> a.txt"}
      """
    And the model calls "read" with:
      """
      {"path": "a.txt"}
      """
    And the model calls "write" with:
      """
      {"path": "a.txt", "content": "too early\n"}
      """
    And the model calls "read" with:
      """
      {"path": "a.txt", "offset": 2001}
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "a.txt", "content": "informed\n"}
      """
    And the model replies "Done."
    When I run ":Pi ask Go"
    Then the tool "write" failed with "a.txt has changes that you have not read"
    And the file "a.txt" contains "informed"

  Scenario: A file that the model knows only from the shell is safe from it once the user has saved it
    Given a file "b.txt" containing:
      """
      one
      """
    And the model calls "bash" with:
      """
      {"command": "cat b.txt"}
      """
    And the model replies "Seen."
    And the model calls "write" with:
      """
      {"path": "b.txt", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":Pi ask Look"
    And Pi is idle
    And I run ":edit b.txt | call append('$', 'mine') | write"
    And I run ":Pi ask Write"
    Then the tool "write" failed with "b.txt has saved changes that you have not read"
    And the file "b.txt" contains "one\nmine"

  Scenario Outline: A change is protected after <sight> too
    Given a file "b.txt" containing:
      """
      one
      """
    And the model calls "bash" with:
      """
      {"command": "ln a.txt hard.txt"}
      """
    And the model calls "<tool>" with:
      """
      {"path": "b.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model calls "bash" with:
      """
      {"command": "echo more >> <file>"}
      """
    And the model calls "write" with:
      """
      {"path": "<file>", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":Pi ask <prompt>"
    Then the tool "write" failed with "<file> has changes that you have not read"
    And the file "<file>" contains "more"

    Examples:
      | sight                      | prompt     | tool         | file     |
      | an attachment              | See @b.txt | nvim_buffers | b.txt    |
      | an edit                    | Go         | edit         | b.txt    |
      | a read through a hard link | Go         | nvim_buffers | hard.txt |

  Scenario: An attachment in an earlier conversation does not let a write replace unsaved text
    Given the model replies "Seen."
    And the model calls "write" with:
      """
      {"path": "b.txt", "content": "blind\n"}
      """
    And the model replies "Done."
    When I run ":edit b.txt | call setline(1, 'mine')"
    And I run ":Pi ask See @b.txt"
    And Pi is idle
    And I run ":Pi new"
    And I run ":Pi ask Write"
    Then the tool "write" failed with "b.txt has unsaved changes that you have not read"
    And the buffer "b.txt" contains "mine"

  Scenario: In a buffer of 2 MB, a line that the user has changed meanwhile is not overwritten
    Given the model holds its next reply
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "2"}]}
      """
    And the model replies "Done."
    When I run ":call writefile(repeat([repeat('x', 99)], 20000), 'a.txt', 'a') | edit a.txt"
    And I run ":Pi ask Go"
    And the model is holding
    And I press "2GA mine<Esc>"
    And the model is released
    Then the tool "edit" failed with "was changed by the user at line 2"
