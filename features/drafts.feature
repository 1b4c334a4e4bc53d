@drafts
Feature: A draft is never lost
  What was written for Pi and not delivered outlasts the editor, and so does the prompt's history.

  Boundary: In a draft of more than 64 KB a kill loses the last keys, of up to two seconds if it has many megabytes.

  Background:
    Given the editor must not ask to press ENTER
    And a file "~/.config/nvim/init.lua" containing:
      """
      function shelved(kind)
        return vim.fn.glob(vim.fn.stdpath("state") .. "/pivi/drafts/*/" .. (kind or "") .. "*", true, true)
      end
      """

  Scenario Outline: After <end>, the draft of an empty session is in the next new one, and is not sent
    Given the model replies "Heard you."
    When I run ":Pi"
    And I type "half a thought\nin two lines"
    And <step>
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "half a thought\nin two lines"
    And Pi is idle
    And the model was called 0 times
    And the Lua expression "#shelved('unsent') == 1 and vim.fn.getfperm(shelved()[1]) == 'rw-------'" is true
    And the Lua expression "vim.fn.getfperm(vim.fs.dirname(shelved()[1])) == 'rwx------'" is true
    When I press "!<C-s>"
    Then the transcript is:
      """
      half a thought
      in two lines!

      Heard you.
      """
    And the Lua expression "#shelved('unsent') == 0" is true

    Examples:
      | end     | step                 |
      | :qa!    | Pi is settled        |
      | SIGKILL | the editor is killed |

  Scenario Outline: After <end>, pending messages and the draft are back in their session, without what was delivered
    Given a file "a.txt" containing:
      """
      apples
      """
    And the model holds its next reply after "Working"
    And the model replies "Working on it."
    When I run ":Pi ask Start"
    And the screen shows "Working"
    And I run ":Pi follow-up Then summarize @a.txt"
    And I run ":Pi steer Start"
    And I run ":Pi"
    And I type "half a thought"
    And the screen shows "2 queued"
    And <step>
    And the editor is restarted
    And I run ":Pi resume"
    Then the prompt is "Start\n\nThen summarize @a.txt\n\nhalf a thought"
    And Pi is idle
    And the model was called 1 time

    Examples:
      | end     | step                 |
      | :qa!    | Pi is settled        |
      | SIGKILL | the editor is killed |

  Scenario: A message that waits for Pi's start comes back
    When I run ":let g:pivi_command = ['sh', '-c', 'cat > /dev/null']"
    And I run ":Pi ask Are you there?"
    And the screen shows "waiting: Are you there?"
    And the editor is killed
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "Are you there?"

  Scenario: A message that Pi stored before the editor heard of it does not come back
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And the model replies "Pears come later."
    When I run ":Pi resume"
    And Pi is idle
    And I run Lua:
      """
      vim.cmd("Pi ask And pears?")
      local path = shelved("unsent")[1]
      assert(vim.uv.fs_copyfile(path, path:gsub("unsent%-", "unsent-0")))
      """
    And the screen shows "Pears come later."
    And the editor is restarted
    And I run ":Pi resume"
    Then Pi is idle
    And the prompt is ""
    And the Lua expression "#shelved('unsent') == 0" is true

  Scenario: A new session shows a stored one's draft, which goes home when that is resumed
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    And Pi has the stored session "fixtures/sessions/harbour.jsonl"
    When I run ":Pi resume orchard"
    And I run ":Pi"
    And I type "about apples"
    And the editor is restarted
    And I run ":Pi resume harbour"
    Then Pi is idle
    And the prompt is ""
    When I run ":Pi start fresh"
    Then the prompt is "about apples"
    When I run ":Pi reload"
    And Pi is idle
    Then the prompt is "about apples"
    When I run ":Pi resume orchard"
    Then the screen shows "Winston ripens last."
    And the prompt is "about apples"
    When I run ":Pi sessions fresh"
    Then the prompt is ""
    And the Lua expression "#shelved('unsent') == 1" is true

  Scenario: A stored session's draft that is typed over in a new one can be recalled
    Given Pi has the stored session "fixtures/sessions/orchard.jsonl"
    When I run ":Pi resume orchard"
    And I run ":Pi"
    And I type "about apples"
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "about apples"
    When I press "<Esc>ccabout boats"
    Then the prompt is "about boats"
    And Pi is idle
    When I press "<Up>"
    Then the prompt is "about apples"

  Scenario: The history outlasts a kill, and so does a draft that it had set aside
    Given the model replies "One."
    And the model replies "Two."
    When I run ":Pi ask First"
    And Pi is idle
    And I run ":Pi ask Second"
    And Pi is idle
    And I run ":Pi"
    And I type "set aside"
    And I press "<Up>"
    And the prompt is "Second"
    And the editor is killed
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "set aside"
    When I press "<Up>"
    Then the prompt is "Second"
    When I press "<Up>"
    Then the prompt is "First"

  Scenario: An earlier prompt that was edited and left is in the history
    Given the model replies "One."
    When I run ":Pi ask First"
    And Pi is idle
    And I run ":Pi"
    And I press "<Up><End> and more<Down>"
    And the prompt is ""
    And the editor is restarted
    And I run ":Pi"
    And I press "<Up>"
    Then the prompt is "First and more"

  Scenario: So is one that was left for another, which was sent
    Given the model replies "One."
    And the model replies "Two."
    And the model replies "Three."
    When I run ":Pi ask First"
    And Pi is idle
    And I run ":Pi ask Second"
    And Pi is idle
    And I run ":Pi"
    And I press "<Up><End> and more<Up><C-s>"
    And the screen shows "Three."
    And I press "<Up><Up>"
    Then the prompt is "Second and more"

  Scenario: The instruction of an inline edit that had no answer yet is in the next prompt
    Given the model holds its next reply
    And the model replies "Too late."
    When I press "isome text<Esc>"
    And I run ":Pi edit Make it rhyme"
    And the model is holding
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "Make it rhyme"

  Scenario: A draft stays with its folder, and a reload leaves one copy of it
    When I run ":Pi"
    And I type "for this project"
    And Pi is idle
    And I run ":Pi reload"
    And Pi is idle
    And the editor is restarted
    And I run ":cd ~ | Pi start elsewhere"
    Then Pi is idle
    And the prompt is ""
    When I run ":cd - | Pi start here"
    Then the prompt is "for this project"

  Scenario: Help's draft comes back in help's prompt
    Given the model replies "It closes a fold."
    And the model replies "It opens one."
    When I run ":Pi help What is zc?"
    And Pi is idle
    And I go to the prompt
    And I type "iand zR"
    And the editor is killed
    And the editor is restarted
    And I run ":Pi help What is zo?"
    Then the prompt is "and zR"
    And the screen shows "It opens one."

  Scenario Outline: After <end>, the user's version of a hunk is in the prompt
    Given a file "a.txt" containing:
      """
      one
      """
    And the model calls "edit" with:
      """
      {"path": "a.txt", "edits": [{"oldText": "one", "newText": "ONE"}]}
      """
    When I run ":let g:pivi_review = 1 | set noswapfile | edit a.txt"
    And I run ":Pi ask Edit"
    And the screen shows "gm modify"
    And I press "gmccmine<Esc>"
    And <step>
    And the editor is restarted
    And I run ":Pi resume"
    Then the prompt is "mine"
    And the file "a.txt" is:
      """
      one
      """

    Examples:
      | end     | step                    |
      | :qa!    | the screen shows "mine" |
      | SIGKILL | the editor is killed    |

  Scenario Outline: After <end>, the text of an extension's dialog is in the prompt
    Given Pi has the extension "fixtures/show-ui.ts"
    When I run ":Pi"
    And I type "/ui [\"editor\", \"Notes\", \"Dear\"]"
    And I press "<C-s>"
    And the screen shows "<C-s> sends, q cancels"
    And I press "<Esc>A Sir<Esc>"
    And <step>
    And the editor is restarted
    And I run ":Pi"
    Then the prompt is "Dear Sir"

    Examples:
      | end     | step                 |
      | :qa!    | Pi is settled        |
      | SIGKILL | the editor is killed |

  Scenario: With --no-session nothing is stored, and no stored draft is taken
    Given the model replies "Off the record."
    When I run ":Pi"
    And I type "for later"
    And the editor is restarted
    And I run ":let g:pivi_arguments = ['--no-session']"
    And I run ":Pi ask A secret"
    And I run ":Pi"
    And I type "another"
    Then the screen shows "Off the record."
    And the prompt is "another"
    And the Lua expression "#shelved() == 1 and vim.fn.readblob(shelved()[1]):find('for later') ~= nil" is true

  Scenario Outline: A stored draft that <is> is named, and left as it is
    When I run ":Pi"
    And I type "for later"
    And the editor is restarted
    And I run Lua:
      """
      path = shelved("unsent")[1]
      content = <change>
      vim.fn.writefile({ content }, path, "b")
      """
    And I run ":Pi"
    Then the transcript contains "a stored draft <is>, and is left alone: /"
    When I type "a new one"
    Then the prompt is "a new one"
    And the Lua expression "#shelved('unsent') == 2 and vim.fn.readblob(path) == content" is true

    Examples:
      | is                   | change                                                  |
      | is from a newer pivi | vim.fn.readblob(path):gsub('"format":1', '"format":2')  |
      | is damaged           | vim.fn.readblob(path):sub(1, -2)                        |

  Scenario: The store drops old texts of a project that is gone, and all but the last 200 prompts
    Given the model replies "Heard you."
    When I run Lua:
      """
      local saved, cwd = require("pivi.session.draft.store"), vim.fn.getcwd()
      local function store(folder, text, days)
        local path, time = saved.path("prompt", folder, text), os.time() - days * 24 * 60 * 60
        saved.write(path, { folder = folder, text = text })
        vim.uv.fs_utime(path, time, time)
        return path
      end
      old, recent, oldest = store(cwd .. "/gone", "old", 91), store(cwd .. "/gone", "recent", 89), store(cwd, "0", 300)
      for number = 1, 199 do
        store(cwd, tostring(number), 200)
      end
      """
    And I run ":Pi ask One more"
    And Pi is idle
    Then the Lua expression "not vim.uv.fs_stat(old) and not vim.uv.fs_stat(oldest) and vim.uv.fs_stat(recent) ~= nil" is true
    And the Lua expression "#shelved('prompt') == 201" is true

  Scenario: A state folder that takes nothing is reported, and the work goes on
    Given a file "~/.local/state/nvim/pivi" containing:
      """
      in the way
      """
    And the model replies "Heard you."
    When I run ":Pi"
    And I press "<Esc>ihello<Esc>"
    Then the screen shows "the draft will not outlast Neovim"
    When I press "<CR>"
    Then the screen shows "Heard you."
