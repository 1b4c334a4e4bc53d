@rewind
Feature: Acting in :Pi changes
  A hunk or a file can be taken back there, and comments on lines go to the model as one message.

  Boundary: Taking back is a change by hand. It is not in the record, so a later move to this branch with its files makes the change again.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "a.txt" containing:
      """
      one
      two
      three
      four
      five
      six
      """
    And the model calls "bash" with:
      """
      {"command": "sed -i 's/one/ONE/; s/five/FIVE/' a.txt; mkdir src; echo fresh > src/n.txt"}
      """
    And the model replies "Done."
    When I run ":edit a.txt"
    And I run ":Pi ask Work"
    And Pi is idle
    And I press "3Gomine<Esc>"
    And I run ":Pi changes"
    And the screen shows "2 files · +3 -2"

  Scenario: One hunk is taken back around the user's typing, the model is told, and the hunk can come back
    Given the model replies "Noted."
    When I press "]c]cgx"
    Then the file "a.txt" contains "ONE\ntwo\nthree\nmine\nfour\nfive\nsix"
    And the screen shows "-5 five   taken back"
    And the screen does not show "-1 one   taken back"
    When I press "gx"
    Then the screen shows "that is taken back already"
    When I run ":Pi ask Next"
    Then the model was sent "took back your change at a.txt:5"
    When Pi is idle
    And I run ":Pi changes"
    And the screen shows "-5 five   taken back"
    And I go to the line with "+5 FIVE"
    And I press "ga"
    Then the buffer "a.txt" contains "ONE\ntwo\nthree\nmine\nfour\nFIVE"
    And the screen does not show "taken back"

  Scenario: A whole file is taken back with its folder, and a rewind then takes the rest
    When I press "jgx"
    Then the file "src" does not exist
    And the screen shows "src/n.txt  +1 -0  new   taken back"
    When I press "gA"
    Then the file "src/n.txt" contains "fresh"
    When I go to the line with "+5 FIVE"
    And I press "gX"
    Then the file "a.txt" contains "one\ntwo\nthree\nmine\nfour\nfive\nsix"
    When I press "q"
    And I run ":Pi rewind"
    And I choose "Work" in the picker
    Then the transcript contains "Rewound the conversation and 1 file\nremoved src/n.txt"

  Scenario: A hunk with the user's typing in it stays
    When I run ":call setbufline('a.txt', 6, 'FIVE, mine')"
    And I press "]c]cgx"
    Then the editor reports the error "a.txt:6 has changed since Pi's edit; nothing was changed"
    And the buffer "a.txt" contains "FIVE, mine"

  Rule: With comments

    Background:
      When I go to the line with "+5 FIVE"
      And I press "c"
      And I answer the dialog "Comment on a.txt:6" with "Why shout?"
      And I go to the line with "src/n.txt"
      And I press "c"
      And I answer the dialog "Comment on src/n.txt" with "Name it %s | better"
      Then the screen shows "2 comments: <C-s> sends"

    Scenario: They outlast the page, and go as one message with their places
      Given the model replies "Noted."
      When I press "q"
      And I run ":Pi changes turn"
      Then the screen shows:
        """
        +5 FIVE
          ▸ Why shout?
        """
      When I press "<C-s>"
      Then the model was sent "My comments on your changes:\n\na.txt:6\n```diff\n+FIVE\n```\nWhy shout?\n\nsrc/n.txt\nName it %s | better"
      And the screen shows "Noted."
      When I run ":Pi changes"
      And the screen shows "2 files"
      And I press "<C-s>"
      Then the screen shows "there is no comment to send"

    Scenario: A reload puts them in the prompt
      When I press "q"
      And I run ":Pi reload"
      And Pi is idle
      Then the screen shows "Name it %s | better"

    Scenario: So does the next editor, after a kill
      When the editor is killed
      And Pi ends
      And the editor is restarted
      And I run ":Pi resume"
      Then the screen shows "Name it %s | better"
