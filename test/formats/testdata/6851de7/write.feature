Feature: Write what commands have changed, and the journal of a rewind

  Scenario: commands
    Given the editor is 160 columns by 50 rows
    And a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """
    And Pi has the extension "../../../../features/fixtures/background-agent.ts"
    And Pi has the extension "../../../../features/fixtures/stay.ts"
    And the model calls "bash" with:
      """
      {"command": "sed -i 's/one/一/; s/five/5/' a.txt; printf 'x\\0' >> data; mv old.txt new.txt; rm link; mkdir -p made/empty; echo run > made/run"}
      """
    And the model replies "Worked."
    And the model calls "agent" with:
      """
      {"work": "cat ../gate; echo late > late.txt"}
      """
    And the model replies "Started."
    And the model calls "bash" with:
      """
      {"command": "echo cut > cut.txt; cat ../gate"}
      """
    And the model calls "bash" with:
      """
      {"command": "echo last > last.txt; echo more >> late.txt"}
      """
    And the model replies "Last."
    When I run ":call writefile(['one', 'two', 'three', 'four', 'five'], 'a.txt')"
    And I run ":call system('head -c 2 /dev/zero > data; echo old > old.txt; ln -s a.txt link; mkfifo ../gate')"
    And I run ":Pi review on"
    And I run ":Pi ask Work"
    And the screen shows "▸ 1/"
    And I run ":Pi review"
    And I press "gagxgA"
    And Pi is idle
    And I run ":Pi review off"
    And I run ":Pi ask Delegate"
    And Pi is idle
    And I run ":call system('echo > ../gate')"
    And the transcript contains "created late.txt"
    And I run ":Pi ask Cut"
    And the file "cut.txt" exists
    And Pi is killed
    And the editor reports the error "Pi ended"
    And I run ":Pi restart"
    And I run ":Pi ask Last"
    And the transcript contains "Last."
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Last · " in the picker
    And the picker offers "stay"
    And I run ":lua vim.fn.system('cp -a .. /tmp/written/commands')"
    And I choose "go" in the picker
    And Pi is idle
