@menus
Feature: Tab and Enter in the prompt's menu
  They accept the selected item, or else the first, however fast they are typed. With no menu they are the user's.

  Boundary: No completion plugin runs here. The switches that pivi sets for them are checked, not their menus.

  Background:
    Given the editor must not ask to press ENTER
    And a file "count.go" containing:
      """
      package count
      """
    And a file "src/cart.lua" containing:
      """
      return "pears"
      """
    And a file "my docs/meeting notes.txt" containing:
      """
      Buy plums.
      """

  Scenario Outline: Keys that come before the list, and before Pi has started, complete: <keys>
    Given Pi has the extension "fixtures/greet-command.ts"
    And Pi has the extension "fixtures/prompt-helpers.ts"
    When I press ":Pi<CR><keys>"
    Then the prompt is "<draft>"

    Examples:
      | keys                          | draft                               |
      | /mod<Tab>tw<Tab>.             | /model scripted/two .               |
      | /gre<CR>Ada                   | /greet Ada                          |
      | /sail C<Tab>.                 | /sail Cádiz.                        |
      | See @coun<CR>and @crt<Tab>now | See @count.go and @src/cart.lua now |
      | ()<Left>@coun<Tab>            | (@count.go)                         |
      | .go<Home>@coun<Tab>now        | @count.go now                       |
      | @sr<Tab><Tab>now              | @src/cart.lua now                   |
      | @mydo<CR><CR>now              | @\"my docs/meeting notes.txt\" now  |

  Scenario Outline: With the menu in view, <keys> gives <draft>
    When I run ":Pi"
    And Pi is idle
    And I type "<typed>"
    Then the screen shows "<item>"
    When I press "<keys>"
    Then the prompt is "<draft>"

    Examples:
      | typed       | item           | keys              | draft                  |
      | /mod        | /scoped-models | <Down><Down><CR>x | /scoped-models x       |
      | /mod        | /scoped-models | <C-n><C-n><Tab>x  | /scoped-models x       |
      | /mod        | /scoped-models | <CR><CR>x         | /model \nx             |
      | /model      | /scoped-models | <CR>x             | /model\nx              |
      | /thinking h | high           | <CR>.             | /thinking high .       |
      | /export s   | src/           | <Tab><Tab>.       | /export src/cart.lua . |
      | @coun       | @count.go      | <C-y>:2           | @count.go:2            |
      | @coun       | @count.go      | <C-e><CR>x        | @coun\nx               |
      | @coun       | @count.go      | <C-n><C-e><Tab>x  | @coun\tx               |
      | @coun       | @count.go      | t.go<CR>x         | @count.go\nx           |
      | @coun       | @count.go      | zzz<CR>x          | @counzzz\nx            |
      | @coun       | @count.go      | <Tab><BS><BS>     | @count.g               |

  Scenario: A folder goes on to its contents, also when a key of the user's accepts it
    When I run ":inoremap <C-l> <C-y>"
    And I run ":Pi"
    And I type "@mydo"
    Then the screen shows "@\"my docs/\""
    When I press "<C-n><C-l>"
    Then the screen shows "@\"my docs/meeting notes.txt\""
    And the prompt is "@\"my docs/\""

  Scenario: A provider has its say before the next key
    Given Pi has the extension "fixtures/prompt-helpers.ts"
    When I run ":Pi"
    And Pi is idle
    And I press "To ~Br<Tab> now"
    Then the prompt is "To Brest! now"

  Scenario: With no menu, the user's own mappings have the keys
    When I run ":inoremap <expr> <CR> '[enter]'"
    And I run ":autocmd FileType pivi-prompt inoremap <buffer> <Tab> [tab]"
    And I run ":Pi"
    And I press "a<CR><Tab> @coun<Tab><Tab> @zzz<CR> @zzz<Tab> @crt<CR><CR>"
    Then the prompt is "a[enter][tab] @count.go [tab] @zzz[enter] @zzz[tab] @src/cart.lua [enter]"

  Scenario: Where Enter sends, it first completes what is unfinished
    Given the model replies "Seen."
    When I run ":autocmd FileType pivi-prompt imap <buffer> <CR> <Plug>(pivi-send)"
    And I run ":Pi"
    And I press "See @coun<CR><CR>"
    Then the model was sent "package count"
    And Pi is idle
    When I press "/mod<CR><CR>"
    Then the picker offers "scripted/two"
    When I cancel the picker
    And I run ":Pi"
    And I press "/thinking<CR>"
    Then the picker offers "off"

  Scenario: A draft that comes back opens no menu
    When I run ":Pi"
    And Pi is idle
    And I type "@count.go:9 @count.go "
    Then the prompt is "@count.go:9 @count.go "
    When I press "<C-s>"
    Then the screen shows "count.go has only 1 line"
    And Pi is idle
    And the Lua expression "vim.fn.pumvisible() == 0" is true

  Scenario: The first item is the likeliest, not any open buffer that has the letters
    When I run ":call writefile([], 'src/carrot_unit.lua')"
    And I run ":edit src/carrot_unit.lua"
    And I run ":Pi"
    And I press "@coun<Tab>"
    Then the prompt is "@count.go "

  Scenario: An argument is text, not a command
    When I run ":Pi"
    And Pi is idle
    And I type "/export `touch ran`"
    And I press "<Tab>"
    Then the prompt is "/export `touch ran`\t"
    And the file "ran" does not exist

  Scenario Outline: Other completion is off only while a word of pivi's is typed, which <keys> ends
    When I run ":Pi"
    And I run ":let b:minicompletion_disable = v:false"
    And I run ":Pi"
    And I type "See @coun"
    Then the screen shows "@count.go"
    And the Lua expression "vim.b.completion == false and vim.b.minicompletion_disable" is true
    When I press "<keys>"
    Then the Lua expression "vim.b.completion == nil and vim.b.minicompletion_disable == false" is true
    And the Lua expression "vim.fn.maparg('<CR>', 'i') == ''" is true

    Examples:
      | keys    |
      | <Tab>x  |
      | <Space> |
      | <Esc>   |
      | <C-o>0  |

  Scenario: Other completion stays off until a character is typed, so that a second Enter takes nothing of theirs
    When I run ":Pi"
    And I press "@coun<CR><CR>"
    Then the prompt is "@count.go \n"
    And the Lua expression "vim.b.completion == false" is true

  Scenario Outline: The keys work with <options>
    When I run ":silent! set <options>"
    And I run ":Pi"
    And I type "countless @coun"
    Then the screen shows "@count.go"
    And the Lua expression "vim.fn.exists('+autocomplete') == 0 or vim.fn.eval('&autocomplete') == 0" is true
    When I press "<Tab>and @sr<CR><CR>."
    Then the prompt is "countless @count.go and @src/cart.lua ."
    And the Lua expression "vim.fn.exists('+autocomplete') == 0 or vim.o.autocomplete == vim.go.autocomplete" is true

    Examples:
      | options                                             |
      | completeopt=menu,longest,preview                    |
      | completeopt=menuone,noinsert,fuzzy,preinsert        |
      | completeopt= backspace=                             |
      | autocomplete                                        |
      | virtualedit=all selection=exclusive iskeyword=1-255 |
      | autochdir                                           |

  Scenario Outline: The files of <what> are offered
    When the shell command "git init -q vendor && echo lib > vendor/libfoo.c && echo '*.o' > vendor/.gitignore && touch vendor/libfoo.o && git init -q vendor/deep && touch vendor/deep/kelp.c && git -C vendor add libfoo.c && git -C vendor -c user.name=a -c user.email=a@b.test commit -qm1 && git init -q && <command>" is run
    And I run ":Pi"
    And I type "@vendor/"
    Then the screen shows "@vendor/libfoo.c"
    And the screen does not show "libfoo.o"
    When I press " @klp<Tab>"
    Then the prompt is "@vendor/ @vendor/deep/kelp.c "

    Examples:
      | what                | command                           |
      | a submodule         | git submodule add ./vendor vendor |
      | a nested repository | true                              |

  Scenario Outline: A long draft reaches Pi as it was typed, with <options>
    Given the model replies "Seen."
    When I run ":<options>"
    And I run ":Pi"
    And I type "# This draft is long enough that a line would have to end within the name @\"my docs/meeting notes.txt\" here\n  one\n  two"
    And I press "<C-s>"
    Then the model was sent "Buy plums."
    And the model was sent "the name @\"my docs/meeting notes.txt\" here\n  one\n  two"

    Examples:
      | options                                                   |
      | set textwidth=80                                          |
      | set wrapmargin=10 formatoptions=tcroqa smartindent        |
      | autocmd FileType * setlocal textwidth=80 formatoptions+=t |
      | iabbrev meeting MEETING                                   |

  Scenario: A quote that a mapping has closed is not closed twice, and abbreviations work outside a name
    When I run ":inoremap \" \"\"<C-g>U<Left>"
    And I run ":iabbrev teh the"
    And I run ":Pi"
    And I type "teh @\"meet"
    Then the screen shows "@\"my docs/meeting notes.txt\""
    When I press "<C-n>"
    Then the prompt is "the @\"my docs/meeting notes.txt\""
    When I press "<Tab>and @\"coun<CR>end"
    Then the prompt is "the @\"my docs/meeting notes.txt\" and @\"count.go\" end"
