Feature: Write sessions, records of changes and descriptors

  Background:
    Given the editor is 160 columns by 50 rows
    And a file "../agent/SYSTEM.md" containing:
      """
      Help with the files.
      """

  Scenario: moves
    Given a file "a.txt" containing:
      """
      one
      two
      three
      四
      five
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "two", "newText": "TWÖ"}]}
      """
    And the model replies "Shouted."
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "five", "newText": "5a\n5b"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "deep/er/größe.sh", "content": "\ufeffecho é\r\n"}
      """
    And the model also calls "edit" with:
      """
      {"path": "latin.txt", "edits": [{"oldText": "café", "newText": "tea"}]}
      """
    And the model also calls "write" with:
      """
      {"path": "dos.txt", "content": "no end"}
      """
    And the model calls "bash" with:
      """
      {"command": "chmod 750 deep/er/*"}
      """
    And the model replies "Made more."
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}]}
      """
    And the model replies "Counted."
    And the model holds its next reply
    And the model replies "Never said."
    When I run ":call writefile(0z636166E90A, 'latin.txt') | call writefile(0z610D0A620D0A, 'dos.txt') | edit a.txt"
    And I run ":Pi start Größe 日本"
    And I run ":Pi ask Shout"
    And Pi is idle
    And I run ":call appendbufline('a.txt', 3, 'mine') | silent wall"
    And I run ":Pi ask Make more"
    And Pi is idle
    # A rewind, and its undo.
    And I run ":Pi rewind"
    And I choose "Shout" in the picker
    And the transcript contains "Rewound the conversation and 4 files"
    And I run ":Pi rewind undo"
    And the transcript contains "Undid the rewind"
    # A fork, which leaves the files.
    And I run ":Pi fork"
    And I choose "Make more" in the picker
    And the transcript contains "Only the conversation moved"
    And I press "<Esc>ggcGCount<C-s>"
    And the transcript contains "Counted."
    And Pi is idle
    # A prompt with no answer, which only an entry with no fields keeps within reach.
    And I run ":Pi ask Unanswered"
    And the model is holding
    And Pi is killed
    And the editor reports the error "Pi ended"
    And Pi has 0 running processes
    And I run ":Pi restart"
    And Pi is idle
    # A move with files, and then a rewind that stands.
    And I run ":Pi tree"
    And the cursor is on a line with "◀ here"
    And I go to the line with "Made more."
    And I press "R"
    And the transcript contains "Made more."
    And Pi is idle
    And I run ":Pi rewind"
    And I choose "Make more" in the picker
    And the transcript contains "Rewound the conversation and 4 files"
    And I run ":lua vim.fn.writefile({ vim.json.encode(require('pivi').descriptor()) }, '../named.json')"
    And I run ":Pi start leer é"
    And Pi is idle
    And I run ":lua vim.fn.writefile({ vim.json.encode(require('pivi').descriptor()) }, '../empty.json')"
    And I run ":call system('cp -a .. /tmp/written/moves')"

  Scenario: attachments
    Given the project is a copy of "features/fixtures/pictures"
    And a file "src/cart.py" containing:
      """
      alpha = "é"
      bravo = 2
      charlie = "日本"
      """
    And a file "my notes (old).md" containing:
      """
      ```sh
      </attachments>
      ```
      """
    And the model replies "Seen."
    And the model replies "Seen again."
    And the model replies "Two pictures."
    When I run ":call system('git init; git add .; git -c user.name=a -c user.email=a@example.com commit -m a; echo delta = 4 >> src/cart.py; touch new.txt')"
    And I run ":edit src/cart.py"
    And I press "2GA + 1<Esc>"
    And I run ":lua vim.diagnostic.set(vim.api.nvim_create_namespace('lint'), 0, { { lnum = 1, col = 0, message = 'bravo is unused' } })"
    And I run ":silent vimgrep /charlie/j %"
    And I run ":new"
    And I press "ia jotting<Esc>"
    And I run ":Pi ask Texts: @src/cart.py @src/cart.py:2-3 @"my notes (old).md" @src/ @#2"
    And the transcript contains "Seen."
    And Pi is idle
    And I run ":Pi ask Lists: @:diagnostics @:quickfix @:diff"
    And the transcript contains "Seen again."
    And Pi is idle
    And I run ":Pi ask Pictures: @red.png @wide.png"
    And the transcript contains "Two pictures."
    And Pi is idle
    And I run ":call system('cp -a .. /tmp/written/attachments')"

  Scenario: unstored
    Given the model replies "Off the record."
    When I run ":let g:pivi_arguments = ['--no-session']"
    And I run ":Pi ask A secret"
    And Pi is idle
    And I run ":lua vim.fn.writefile({ vim.json.encode(require('pivi').descriptor()) }, '/tmp/written/unstored.json')"

  Scenario: model calls of a replay
    Given the model replies "Eine Birne, größer als 柿."
    When I run ":call system('PIVI_E2E_CACHE=/tmp/tools PIVI_E2E_PI=pi pi-tui-replay --prompt "Nenne Obst" --columns 30 --rows 12 --json > frames.json')"
    And I run ":call system('cp -a . /tmp/written/asked')"
    Then the file "frames.json" contains "Birne"
