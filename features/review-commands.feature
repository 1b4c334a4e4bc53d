@review
Feature: Review of a command's changes
  With review on, what a command has changed waits by hunk before the model's next request. What is not accepted is put back.

  Boundary: The command has run by then, so all else that it did stands. If Neovim ends during the review, the changes stay, and can be rewound.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 80 rows
    And a file "a.txt" containing:
      """
      one
      two
      three
      four
      five
      six
      """
    And a file "~/.config/nvim/init.lua" containing:
      """
      vim.g.pivi_review = true
      function disk() return vim.fn.join(vim.fn.readfile("a.txt")) end
      function names() return vim.fn.join(vim.fn.glob("**", true, true)) end
      """

  Rule: A command has changed two places in a file

    Background:
      Given the model calls "bash" with:
        """
        {"command": "sed -i 's/one/ONE/; s/five/FIVE/' a.txt"}
        """
      When I run ":edit a.txt"
      And I run ":Pi ask Work"
      Then the screen shows:
        """
        a.txt:1
        one
        ONE
        ▸ 1/2  ga accept  gx reject  gm modify  gs say why  g? keys
        two
        """

    Scenario: One is accepted and one rejected, from the file's own window, and the model is told before it goes on
      Given the model replies "Understood."
      When I press "gags"
      And I answer the dialog "tell Pi why" with "keep five"
      Then the model was sent "1 of 2 hunks taken. What was rejected is put back."
      And the model was sent "At a.txt:5, REJECTED (the user says: keep five):\n-five\n+FIVE"
      And the Lua expression "disk() == 'ONE two three four five six'" is true
      And the buffer "a.txt" contains "ONE\ntwo\nthree\nfour\nfive"
      And the transcript contains "changed a.txt, 1 of 2 hunks taken"
      And the Lua expression "vim.fn.bufnr('pivi://review') == -1" is true
      When Pi is idle
      And I run ":Pi changes"
      Then the screen shows "1 file · +1 -1"
      When I press "q"
      And I run ":Pi rewind"
      And I choose "Work" in the picker
      Then the Lua expression "disk() == 'one two three four five six'" is true

    Scenario: A hunk is rewritten, and what the user typed meanwhile stays
      Given the model replies "Understood."
      When I press "3GA, mine<Esc>gm"
      And I press "ccUno<C-s>"
      And the screen shows "▸ 2/2"
      And I press "gx"
      Then the Lua expression "disk() == 'Uno two three, mine four five six'" is true
      And the model was sent "CHANGED by the user, and applied as:\n-one\n+Uno"

    Scenario: A line that the user has changed since is not put back, and both are told
      Given the model replies "Understood."
      When I press "A, mine<Esc>gX"
      Then the screen shows "not put back: a.txt:1 has changed since Pi's edit"
      And the model was sent "These could NOT be put back:\na.txt:1 has changed"
      And the buffer "a.txt" contains "ONE, mine"

    Scenario: An abort puts back what was not accepted, and the model hears of it with the next prompt
      Given the model replies "Understood."
      When I press "ga"
      And I run ":Pi abort"
      Then the Lua expression "disk() == 'ONE two three four five six'" is true
      When Pi is idle
      And I run ":Pi ask Next"
      Then the model was sent "At a.txt:5, REJECTED"

    Scenario Outline: <command> puts it back too
      Given the model replies "Understood."
      When I run "<command>"
      Then the Lua expression "disk() == 'one two three four five six'" is true
      When Pi is idle
      Then the transcript contains "its review was cut off"
      When I run ":Pi ask Next"
      Then the model was sent "The user's review of this call's changes to files was cut off"

      Examples:
        | command     |
        | :Pi restart |
        | :Pi reload  |

  Rule: A command has made changes of every kind

    Background:
      Given the model calls "bash" with:
        """
        {"command": "mkdir -p new/er; echo fresh > new/er/n.txt; rm gone.txt; mv old.txt moved.txt; chmod 755 a.txt; sed -i s/six/SIX/ a.txt; printf 'x\\0' >> data; ln -s a.txt link"}
        """
      And the model replies "Understood."
      When I run ":call system('chmod 644 a.txt; echo gone > gone.txt; echo old > old.txt; head -c 3 /dev/zero > data')"
      And I run ":Pi ask Work"
      Then the screen shows "review 6 files"
      And the screen shows:
        """
        data
        binary, 3 bytes
        binary, 5 bytes
        3/7

        gone.txt  removed
        gone
        4/7

        link  new
        link to a.txt
        5/7

        moved.txt  renamed
        old.txt
        moved.txt
        6/7

        new/er/n.txt  new
        fresh
        7/7
        """

    Scenario: One key rejects all
      When I run ":Pi review"
      And I press "gX"
      Then the transcript contains "no output · 0 of 7 hunks taken"
      And the Lua expression "names() == 'a.txt data gone.txt old.txt' and vim.fn.getfsize('data') == 3" is true
      And the Lua expression "disk() == 'one two three four five six' and vim.fn.getfperm('a.txt') == 'rw-r--r--'" is true

    Scenario: A mode is decided apart from the file's lines, and cannot be rewritten
      When I run ":Pi review"
      And I press "gm"
      Then the screen shows "this hunk is no text of a file"
      When I press "gxgA"
      Then the model was sent "At a.txt, REJECTED:\n-mode 644\n+mode 755"
      And the Lua expression "disk() == 'one two three four five SIX' and vim.fn.getfperm('a.txt') == 'rw-r--r--'" is true
      And the Lua expression "names() == 'a.txt data link moved.txt new new/er new/er/n.txt'" is true

  Rule: Other calls

    Scenario: A sub-agent's edit is reviewed, listed and rewound
      Given Pi has its example extension "subagent"
      And a file "~/.pi/agent/agents/worker.md" containing:
        """
        ---
        name: worker
        description: Works
        ---
        Work.
        """
      And the model calls "subagent" with:
        """
        {"agent": "worker", "task": "Shout"}
        """
      And the model calls "edit" with:
        """
        {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWO"}]}
        """
      And the model replies "Shouted."
      And the model replies "Done."
      When I run ":Pi ask Work"
      # Two Pis start, and each has a wait of its own.
      And the model was sent "Work"
      And the screen shows "▸ 1/1"
      And I run ":Pi review"
      And I press "ga"
      Then the model was sent "accepted all of them"
      And the transcript contains "· changed a.txt"
      When Pi is idle
      And I run ":Pi rewind"
      And I choose "Work · 1 file" in the picker
      Then the Lua expression "disk() == 'one two three four five six'" is true

    Scenario: What an aborted command has changed is reviewed before the next request
      Given the model calls "bash" with:
        """
        {"command": "sed -i s/two/TWO/ a.txt; mkfifo ../gate; cat ../gate"}
        """
      And the model replies "Understood."
      When I run ":Pi ask Work"
      And the file "a.txt" contains "TWO"
      And I run ":Pi abort"
      And the screen shows "▸ 1/1"
      And Pi is idle
      And I run ":Pi ask Next"
      And I run ":Pi review"
      And I press "gx"
      Then the model was sent "At a.txt:2, REJECTED"
      And the Lua expression "disk() == 'one two three four five six'" is true
      And the transcript contains "aborted · 0 of 1 hunk taken"

    Scenario: Under unsaved text, a rejection puts the file back and leaves the buffer
      Given the model calls "bash" with:
        """
        {"command": "sed -i s/two/TWO-2/ a.txt"}
        """
      And the model replies "Understood."
      When I run ":edit a.txt | call setline(6, 'mine')"
      And I run ":Pi ask Work"
      And the screen shows "▸ 1/1"
      And I press "gx"
      Then the Lua expression "disk() == 'one two three four five six' and vim.bo.modified" is true
      And the buffer "a.txt" contains "two\nthree\nfour\nfive\nmine"
      And the screen shows "Understood."

  Rule: A sub-agent works on after its call

    Background:
      Given Pi has the extension "fixtures/background-agent.ts"
      And the model calls "agent" with:
        """
        {"work": "cat ../first; sed -i s/one/ONE/ a.txt; cat ../second; echo late > b.txt"}
        """
      And the model replies "Started."
      When I run ":call system('mkfifo ../first ../second')"
      And I run ":Pi ask Work"
      Then the transcript contains "· started · goes on in the background"
      When Pi is idle
      And I run ":call system('echo > ../first')"
      And the file "a.txt" contains "ONE"

    Scenario: Its changes are reviewed before the next request and at its end, listed and rewound
      Given the model replies "Noted."
      When I run ":Pi ask Next"
      And the screen shows "▸ 1/1"
      And I run ":Pi review"
      And I press "gx"
      Then the model was sent "At a.txt:1, REJECTED"
      When Pi is idle
      And I run ":call system('echo > ../second')"
      And the screen shows "b.txt  new"
      And I run ":Pi review"
      And I press "ga"
      Then the transcript contains "· started · created b.txt"
      When the editor is restarted
      And I run ":Pi resume"
      Then the transcript contains "· started · created b.txt"
      When I run ":Pi rewind"
      Then the picker offers exactly:
        """
        Next
        Work · 2 files
        """
      When I choose "Work" in the picker
      Then the file "b.txt" does not exist

    Scenario: Until its end a rewind says that it is not covered
      When I run ":Pi review off"
      And I run ":Pi rewind"
      Then the picker offers "1 call not covered"
      When I cancel the picker
      And I run ":call system('echo > ../second')"
      Then the transcript contains "· started · changed a.txt, created b.txt"
