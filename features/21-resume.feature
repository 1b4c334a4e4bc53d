@goal-21
Feature: Resume
  A stored session goes on where it ended, as the same session.

  Boundary: The latest session is the one whose file changed last.

  Background:
    Given the editor must not ask to press ENTER
    And Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And Pi has the stored session "fixtures/sessions/harbour.jsonl"
    And I run Lua:
      """
      store = vim.env.PIVI_E2E_SESSIONS
      assert(vim.uv.fs_utime(store .. "/harbour.jsonl", 1000, 1000))
      """

  Scenario Outline: This folder's latest session goes on, though <where> has a later one
    Given I run Lua:
      """
      local header = { type = "session", version = 3, id = "elsewhere", cwd = vim.env.HOME }
      local theirs = <theirs>
      vim.env.PI_CODING_AGENT_SESSION_DIR = theirs == store and store or nil
      vim.fn.mkdir(theirs, "p")
      vim.fn.writefile({ vim.json.encode(header) }, theirs .. "/elsewhere.jsonl")
      assert(vim.uv.fs_utime(theirs .. "/elsewhere.jsonl", os.time() + 60, os.time() + 60))
      """
    And the model replies "Pears come later."
    And the model replies "Plums too."
    When I run ":Pi resume"
    Then the screen shows "Winston ripens last."
    And Pi is idle
    And the model was called 0 times
    And the Lua expression "require('pivi').descriptor().id == 'orchard-session'" is true
    When I run ":Pi ask And pears?"
    Then Pi is idle
    And request 1 matches "(?s)Which apple ripens first.*Winston ripens last.*And pears"
    And the Lua expression "vim.fn.readblob(store .. '/orchard.jsonl'):find('Pears come later') ~= nil" is true
    When I run ":Pi resume"
    Then Pi was started 1 time
    When I run ":Pi stop"
    And I run ":Pi resume"
    And I run ":Pi ask And plums?"
    Then the transcript contains "Plums too."
    And every request begins with the one before

    Examples:
      | where                             | theirs                  |
      | another project                   | store .. "/../--home--" |
      | a project that shares its storage | store                   |

  Scenario: A bare /resume takes the cursor before the user can go on
    When I run ":execute 'Pi /resume' | let g:window = win_gettype()"
    Then the Lua expression "vim.g.window == 'popup'" is true
    And the picker offers "Harbour hours"
    When I cancel the picker

  Scenario: /resume with an id goes to that session, with no picker
    When I run ":Pi /resume harbour"
    Then the screen shows "Fair winds."
    And the model was called 0 times

  Scenario Outline: A session named by <what>
    When I run ":execute 'Pi resume' <name>"
    Then the screen shows "Fair winds."
    And the screen shows "idle · Harbour hours"
    And the Lua expression "require('pivi').descriptor().id == 'harbour-session'" is true
    And the model was called 0 times

    Examples:
      | what                | name                                            |
      | its id              | 'harbour-session'                               |
      | the start of its id | 'HARB'                                          |
      | its file            | $PIVI_E2E_SESSIONS . '/harbour.jsonl' |

  Scenario: Pi's arguments can ask for the first session, and later ones are new
    When I run ":let g:pivi_arguments = ['--continue']"
    And I run ":Pi"
    Then the screen shows "Winston ripens last."
    When I run ":Pi start"
    Then Pi has 2 running processes
    And the transcript does not contain "Winston"

  Scenario: A session that --session-id names is opened once
    When I run ":let g:pivi_arguments = ['--session-id', 'harbour-session']"
    And I run ":Pi"
    Then the screen shows "Fair winds."
    When I run ":Pi start"
    Then Pi has 2 running processes
    And the transcript does not contain "Fair winds."

  @default-options
  Scenario: What names no session gets a message, and starts nothing
    Given a file "notes.txt" containing:
      """
      no session
      """
    When I run ":Pi resume ferry"
    Then the editor reports the error "no stored session has the id ferry"
    When I run ":Pi resume ferry.jsonl"
    Then the editor reports the error "ferry.jsonl does not exist"
    When I run ":Pi resume notes.txt"
    Then the editor reports the error "notes.txt is not a Pi session"
    When I run ":call mkdir('folder.jsonl') | Pi resume folder.jsonl"
    Then the editor reports the error "folder.jsonl is not a file"
    When I run Lua:
      """
      local header = vim.json.encode({ type = "session", version = 3, id = "harbour-2", cwd = "/no/such" })
      vim.fn.writefile({ header }, store .. "/moved.jsonl")
      vim.fn.writefile({ "\239\187\191" .. header }, "marked.jsonl")
      """
    And I run ":Pi resume harbour"
    Then the editor reports the error "2 sessions have an id that starts with harbour"
    When I run ":Pi resume harbour-2"
    Then the editor reports the error "the session's folder /no/such is gone"
    When I run ":Pi resume marked.jsonl"
    Then the editor reports the error "marked.jsonl has a byte-order mark"
    When I run ":cd ~ | Pi resume"
    Then the editor reports the error "this folder has no stored session"
    And Pi was started 0 times
