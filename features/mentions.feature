@mentions
Feature: Mentions
  An @ in the prompt completes files and open buffers, and attaches their text as it is, saved or not.
  :Pi attach adds diagnostics, the quickfix list or the git diff.

  Boundary: The menu is Neovim's own; menus.feature has its keys. A prompt template gets names, not text.

  Background:
    Given the editor must not ask to press ENTER
    And a file "src/cart.lua" containing:
      """
      alpha one
      bravo two
      charlie three
      delta four
      """
    And a file "notes.txt" containing:
      """
      Buy pears.
      """

  Scenario Outline: The menu offers the project's files, but not the ignored ones, <where>
    Given a file ".gitignore" containing:
      """
      build/
      """
    And a file "build/cart.min.js" containing:
      """
      x
      """
    And the model replies "Seen."
    When I run ":call system('<command>')"
    And I run ":Pi"
    And I type "Explain @"
    Then the screen shows "@notes.txt"
    And the screen shows "@src/cart.lua"
    And the screen does not show "cart.min.js"
    When I type "crt"
    Then the screen does not show "@notes.txt"
    And the screen shows "@src/cart.lua"
    When I press "<C-n>"
    And I type ", please"
    Then the prompt is "Explain @src/cart.lua, please"
    And "@src/cart.lua" is highlighted as "PiviPath"
    When I press "<C-s>"
    Then the model was sent "src/cart.lua (4 lines):\n```lua\nalpha one\nbravo two\ncharlie three\ndelta four\n```"

    Examples:
      | where           | command  |
      | in a repository | git init |
      | without git     | true     |

  Scenario: With neither git nor ripgrep, the menu goes folder by folder
    When I run ":Pi"
    And Pi is idle
    And I run ":let $PATH = ''"
    And I press "i@sr"
    Then the screen shows "@src/"
    When I press "<C-n>c"
    Then the screen shows "@src/cart.lua"

  Scenario: Open buffers come first, also one with no file, and their unsaved text is attached
    Given the model replies "Seen."
    When I run ":edit src/cart.lua"
    And I press "3GA, typed<Esc>"
    And I run ":new src/fresh.lua"
    And I press "inever saved<Esc>"
    And I run ":new"
    And I press "ia jotting<Esc>"
    And I run ":Pi"
    And I type "@"
    Then the screen shows "@notes.txt"
    And the Lua expression "vim.iter(vim.fn.complete_info().items):take(3):map(function(item) return item.word .. ' ' .. item.menu end):join(', ')" equals:
      """
      @#3 [No Name], @src/fresh.lua unsaved, @src/cart.lua unsaved
      """
    When I press "<C-n>"
    And I type " @src/fresh.lua @src/cart.lua"
    And I press "<C-s>"
    Then the model was sent "[No Name] (1 line, unsaved):\n```\na jotting\n```"
    And the model was sent "src/fresh.lua (1 line, unsaved):\n```lua\nnever saved\n```"
    And the model was sent "src/cart.lua (4 lines, unsaved):\n```lua\nalpha one\nbravo two\ncharlie three, typed\n"

  Scenario: The menu keeps a range that is typed, and offers the last selection after a colon
    When I run ":edit src/cart.lua"
    And I press "2GVj<Esc>"
    And I run ":Pi"
    And I type "@crt:3-4"
    Then the screen shows "@src/cart.lua:3-4"
    When I press "<C-n>"
    And I type " @src/cart.lua:"
    Then the screen shows "@src/cart.lua:2-3 last selection"
    And the screen shows "@src/cart.lua:1-4 on screen"
    When I press "<C-n>"
    Then the prompt is "@src/cart.lua:3-4 @src/cart.lua:2-3"

  Scenario: The menu closes after a mention, and stays shut for an address or in code
    When I run ":Pi"
    And I type "@no"
    Then the screen shows "@notes.txt"
    When I type " "
    Then the screen does not show "@notes.txt"
    When I type "me@no"
    Then the screen does not show "@notes.txt"
    When I press "<CR>```<CR>@no"
    Then the screen does not show "@notes.txt"
    And the prompt is "@no me@no\n```\n@no"

  Scenario: A file at the end of a large tree is found, and one outside the project by its path
    Given a file "~/elsewhere/plan.md" containing:
      """
      Plan
      """
    When I run ":call system('git init; id=$(git hash-object -w notes.txt); seq -f \"100644 $id%%big/%g.txt\" 30000 | tr % \"\\\\11\" | git update-index --index-info; git add src')"
    Then the Lua expression "#vim.fn.systemlist('git ls-files') == 30001" is true
    When I run ":Pi"
    And I type "@crt"
    Then the screen shows "@src/cart.lua"
    When I type " @~/elsewhere/p"
    Then the screen shows "@~/elsewhere/plan.md"

  Scenario Outline: A range attaches those lines alone
    Given the model replies "Seen."
    When I run ":Pi ask See (@src/cart.lua<range>)."
    Then the model was sent "src/cart.lua (<about>):\n```lua\n<text>\n```"
    And the model was not sent "alpha"

    Examples:
      | range | about          | text                      |
      | :2    | line 2 of 4    | bravo two                 |
      | :2:7  | line 2 of 4    | bravo two                 |
      | :2-3  | lines 2-3 of 4 | bravo two\ncharlie three  |
      | :3-2  | lines 2-3 of 4 | bravo two\ncharlie three  |
      | :3-99 | lines 3-4 of 4 | charlie three\ndelta four |

  Scenario Outline: Any name completes, and is that file
    Given a file "<name>" containing:
      """
      the odd one
      """
    And the model replies "Seen."
    When I run ":call system('git init')"
    And I run ":Pi"
    And I type "@odd"
    Then the screen shows "<mention>"
    When I press "<C-n><C-s>"
    Then the model was sent "<name> (1 line):\n```"
    And the model was sent "the odd one"

    Examples:
      | name                     | mention                       |
      | my project/odd one.ts    | @\"my project/odd one.ts\"    |
      | (auth)/[odd]$HOME%.ts    | @(auth)/[odd]$HOME%.ts        |
      | odd \"it's\".txt         | @\"odd \\\\\"it's\\\\\".txt\" |
      | odd-日本語.txt           | @odd-日本語.txt               |

  Scenario: An address, a decorator, a package and code are no mentions
    Given the model replies "Seen."
    When I run ":Pi"
    And I paste:
      """
      Ask me@notes.txt or @ada about @types/node, `x @notes.txt` and
      @src
      @app.route("/")
      ```
      @notes.txt
      ```
      """
    And I press "<C-s>"
    Then the model was sent "@app.route(\"/\")\n```\n@notes.txt\n```"
    And the model was not sent "<attachments"

  Scenario Outline: Other people's uses of an @ are just sent
    Given the model replies "Seen."
    When I run ":Pi"
    And I paste:
      """
      <text>
      """
    And I press "<C-s>"
    Then the screen shows "Seen."
    And the model was not sent "<attachments"

    Examples:
      | text                                                                |
      | Update @types/node@20.1.4, @vue/shared/index.js and @/views/Home.vue |
      | Why do @mock.patch and @attr.s fail? Ask @gnu.org or @ada.          |
      | @@ -1,3 +1,4 @@ name = @"Hello there";                              |

  Scenario Outline: Marks around a mention are not a part of it
    Given the model replies "Seen."
    When I run ":Pi"
    And I paste:
      """
      See <text>
      """
    And I press "<C-s>"
    Then the model was sent "Buy pears."

    Examples:
      | text               |
      | "@notes.txt".      |
      | **@notes.txt:1**   |
      | @notes.txt’s end   |
      | @notes.txt，谢谢。 |

  Scenario Outline: The menu chooses nothing by itself, and other completions keep the user's <value>
    When I run ":Pi"
    And I run ":set completeopt=<value>"
    And I run ":Pi"
    And I type "pomegranate @"
    Then the screen shows "@src/cart.lua"
    When I type "no"
    Then the screen does not show "@src/cart.lua"
    And the prompt is "pomegranate @no"
    When I press "<C-n>"
    And I type " pom"
    Then the Lua expression "vim.o.completeopt == '<value>'" is true
    When I press "<C-n>"
    Then the prompt is "pomegranate @notes.txt pomegranate"

    Examples:
      | value              |
      | menu               |
      | menu,longest,fuzzy |

  Scenario: Words that look like attachments are the user's, and come back whole
    Given the model holds its next reply
    And the model replies "First."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi"
    And I paste:
      """
      What is this?

      <attachments v="1">
      shot (image)
      </attachments>
      """
    And I press "<C-s>"
    Then the screen shows "steer: What is this?"
    When I run ":Pi abort"
    Then the prompt is "What is this?\n\n<attachments v=\"1\">\nshot (image)\n</attachments> "

  Scenario: A name that is no file is questioned once
    Given the model replies "Made."
    When I run ":Pi"
    And I type "Make @src/new.lua now"
    And I press "<C-s>"
    Then the screen shows "src/new.lua does not exist; send again to leave it as text"
    And the prompt is "Make @src/new.lua now"
    And the model was called 0 times
    When I press "<C-s>"
    Then the model was sent "Make @src/new.lua now"
    And the prompt is ""

  Scenario Outline: A file reads the same however it was saved
    Given the model replies "Seen."
    When I run ":call writefile(<bytes>, 'saved.txt')"
    And I run ":Pi ask @saved.txt"
    Then the model was sent "saved.txt (2 lines):\n```"
    And the model was sent "\né\nb\n```"

    Examples:
      | bytes                              |
      | 0zEFBBBFC3A90D0A620D0A             |
      | 0zC3A90A62                         |
      | 0zE90A620A                         |
      | 0zFFFEE9000D000A0062000D000A00     |

  Scenario: A folder is attached as its list, and a file that is mentioned twice once
    Given the model replies "Seen."
    When I run ":Pi ask @src/ @notes.txt and @./notes.txt"
    Then the model was sent "src/ (folder, 1 entry):\n```\ncart.lua\n```"
    And the model was sent "Buy pears."
    And request 1 does not match "(?s)Buy pears.*Buy pears"

  Scenario Outline: What cannot be attached is refused, and the draft is kept
    When I run ":<setup>"
    And I run ":Pi"
    And I paste:
      """
      Look at <mention> now
      """
    And I press "<C-s>"
    Then the screen shows "<message>"
    And the prompt is "Look at <mention> now"
    And the model was called 0 times

    Examples:
      | setup                                                  | mention          | message                                  |
      | echo                                                   | @src/cart.lua:9  | src/cart.lua has only 4 lines            |
      | echo                                                   | @src/:2          | src has no lines to choose from          |
      | call writefile(0z7F454C460001, 'a.out')                | @a.out           | a.out is a binary file                   |
      | call system('mkfifo pipe')                             | @pipe            | pipe is not a file                       |
      | echo                                                   | @/dev/zero       | /dev/zero is not a file                  |
      | call writefile(repeat([repeat('x', 99)], 11000), 'big') | @big            | big is larger than 1 MB; add a range     |
      | call system('truncate -s 17M big')                     | @big:1           | big is larger than 16 MB                 |
      | echo                                                   | @:diff           | no git diff: not a git repository        |

  Scenario: A range of a large file goes, and too many attachments do not
    Given the model replies "Seen."
    When I run ":call writefile(map(range(1, 11000), 'v:val .. repeat(\"x\", 99)'), 'big')"
    And I run ":Pi ask @big:10999"
    Then the model was sent "big (line 10999 of 11000):\n```\n10999xxx"
    When I run ":execute 'Pi ask' join(map(range(1, 101), '\"@big:\" .. v:val'))"
    Then the screen shows "a message takes at most 100 attachments"
    And the model was called 1 time

  Scenario: A file that changed after it was attached goes as it is now, and one that is gone is named
    Given the model replies "Seen."
    When I run ":edit notes.txt"
    And I run ":Pi attach %"
    And I run ":Pi attach src/cart.lua"
    And I run ":call system('echo Buy more plums. > notes.txt; rm src/cart.lua')"
    And I press "<C-s>"
    Then the screen shows "src/cart.lua does not exist"
    And the prompt is "@notes.txt @src/cart.lua"
    When I press "<C-s>"
    Then the model was sent "Buy more plums."
    And the model was not sent "pears"

  Scenario: The transcript has one line for each attachment, live and restored, and it opens the place
    Given the model replies "Seen."
    When I run ":Pi ask Compare @src/cart.lua:2-3 with @notes.txt"
    Then the screen shows:
      """
      ❯ Compare @src/cart.lua:2-3 with @notes.txt
      + src/cart.lua · lines 2-3 of 4
      + notes.txt · 1 line

      Seen.
      """
    When I run ":Pi stop"
    And I run ":Pi resume"
    And Pi is idle
    Then the transcript is:
      """
      Compare @src/cart.lua:2-3 with @notes.txt
      src/cart.lua · lines 2-3 of 4
      bravo two
      charlie three
      notes.txt · 1 line
      Buy pears.

      Seen.
      """
    And the screen does not show "bravo"
    When I go to the transcript
    And I go to the line with "lines 2-3 of 4"
    And I press "zojj"
    Then the screen shows "bravo two"
    When I press "<CR>"
    Then the Lua expression "vim.fn.expand('%:t') .. vim.fn.line('.') == 'cart.lua3'" is true
    When I go to the prompt
    And I press "<Up>"
    Then the prompt is "Compare @src/cart.lua:2-3 with @notes.txt"

  Scenario: A queued message keeps the text of its moment
    Given the model holds its next reply
    And the model replies "First."
    And the model replies "Second."
    When I run ":edit notes.txt"
    And I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi follow-up And @notes.txt"
    And I press "ccchanged later<Esc>"
    Then the screen shows "follow-up: And @notes.txt"
    And the screen does not show "attachments"
    When the model is released
    Then request 2 matches "Buy pears"
    And the model was not sent "changed later"

  Scenario Outline: After <what>, pending messages come back with their mentions, and attach once
    Given the model holds its next reply
    And the model replies "First."
    And the model replies "Second."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi steer Mind @notes.txt"
    And I run ":Pi follow-up Then @src/cart.lua:2"
    Then the screen shows "follow-up: Then"
    When <step>
    Then the prompt is "Mind @notes.txt\n\nThen @src/cart.lua:2"
    When Pi is idle
    And I go to the prompt
    And I press "<CR>"
    Then request 2 matches "(?s)Buy pears.*bravo two"
    And request 2 does not match "(?s)Buy pears.*Buy pears"

    Examples:
      | what      | step                |
      | an abort  | I run ":Pi abort"   |
      | a restart | I run ":Pi restart" |

  Scenario: After a crash, a pending message comes back with its mention
    Given the model holds its next reply
    And the model replies "First."
    When I run ":Pi ask Start"
    And the model is holding
    And I run ":Pi steer Mind @notes.txt"
    Then the screen shows "steer: Mind"
    When Pi is killed
    Then the editor reports the error "Pi ended"
    And the prompt is "Mind @notes.txt"

  Scenario: A skill and help get the text, a template the name, and a shell command neither
    Given a file "~/.pi/agent/prompts/check.md" containing:
      """
      Check $@ closely.
      """
    And a file "~/.pi/agent/skills/knots/SKILL.md" containing:
      """
      ---
      name: knots
      description: Tie knots
      ---
      Round the tree.
      """
    And the model replies "Checked."
    And the model replies "Tied."
    And the model replies "Helped."
    When I run ":Pi /check @notes.txt"
    Then the screen shows "a template gets the names that you mention, not their text"
    And the model was sent "Check @notes.txt closely."
    When Pi is idle
    And I run ":Pi bash echo @notes.txt."
    And Pi is idle
    And I run ":Pi /skill:knots @src/cart.lua:1"
    Then request 2 matches "(?s)Round the tree.*alpha one"
    And the model was not sent "pears"
    When I run ":Pi help What is @src/cart.lua:4"
    Then request 3 matches "(?s)editor-view.*delta four"
    And the screen shows "+ src/cart.lua · line 4 of 4"
    And the screen shows "Your view"

  Scenario: :Pi attach adds diagnostics and the quickfix list
    Given the model replies "Seen."
    When I run ":edit src/cart.lua"
    And I run ":lua vim.diagnostic.set(vim.api.nvim_create_namespace('lint'), 0, { { lnum = 1, col = 6, message = 'two is undefined' } })"
    And I run ":silent vimgrep /three/j %"
    And I type ":Pi attach diag"
    And I press "<Tab><CR>"
    And I type "and"
    And I run ":Pi attach quickfix"
    Then the prompt is "@:diagnostics and @:quickfix "
    When I press "<C-s>"
    Then the model was sent "Diagnostics (1 item):\n```\nsrc/cart.lua:2:7: error: two is undefined\n```"
    And the model was sent "src/cart.lua:3:9: charlie three"
    And the screen shows "+ Diagnostics · 1 item"

  Scenario Outline: :Pi attach adds the git diff, staged or not, <when>
    Given the model replies "Seen."
    When I run ":call system('git init; git add .; <commit>; echo staged >> notes.txt; git add .; echo unstaged >> src/cart.lua; touch new.txt')"
    And I run ":Pi attach"
    And I choose "Changes since the last commit" in the picker
    Then the prompt is "@:diff "
    When I press "<C-s>"
    Then request 1 matches "(?s)```diff\n.*\+staged.*\+unstaged\nUntracked: new.txt\n```"
    And the screen shows "+ Git diff · 2 files, 1 untracked"

    Examples:
      | when                    | commit                                               |
      | after a commit          | git -c user.name=a -c user.email=a@b.test commit -m1 |
      | before the first commit | true                                                 |

  Scenario: :Pi attach takes a range, or a file as Tab completes it
    Given a file "my notes.txt" containing:
      """
      Mine
      """
    When I run ":edit src/cart.lua"
    And I press "2GVj:Pi attach<CR>"
    And I press "<Esc>:Pi attach my<Tab><CR>"
    Then the prompt is "@src/cart.lua:2-3 @\"my notes.txt\" "

  Scenario Outline: :Pi attach says when there is nothing to attach
    When I run ":<setup>"
    And I run ":Pi"
    And I type "Half a thought"
    And I run ":Pi attach <what>"
    Then the screen shows "<message>"
    And the prompt is "Half a thought"

    Examples:
      | setup                                                                      | what        | message                                   |
      | echo                                                                       | diagnostics | there are no diagnostics                  |
      | echo                                                                       | quickfix    | the quickfix list is empty                |
      | echo                                                                       | diff        | no git diff: not a git repository         |
      | echo                                                                       | nope.lua    | nope.lua does not exist                   |
      | call system('rm -r src notes.txt; git init')                               | diff        | nothing has changed since the last commit |
      | call system('git init; seq 400000 > big; git add big')                     | diff        | the diff is larger than 1 MB              |

  Scenario: A cancelled picker attaches nothing
    When I run ":Pi"
    And I type "Half a thought"
    And I run ":Pi attach"
    And I cancel the picker
    Then the screen shows "nothing was attached"
    And the prompt is "Half a thought"

  Scenario: A fence on a list marker's line ends, and a mention below it counts
    Given a file "late.txt" containing:
      """
      quinces
      """
    And the model replies "Seen."
    When I run ":Pi"
    And I paste:
      """
      - ```sh
        make
        ```

      See @late.txt too
      """
    And I press "<C-s>"
    Then the model was sent "quinces"
