Feature: When Pi cannot start
  One message gives the cause and the remedy, the draft is kept, and the health check agrees.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows

  Scenario Outline: <case>
    Given a file "pi.sh" containing:
      """
      <script>
      """
    When I run ":let g:pivi_<option>"
    And I run ":Pi ask my words"
    Then the editor reports the error "<message>"
    And the prompt is "my words"
    And Pi has 0 running processes
    When I run ":checkhealth pivi"
    Then the buffer "health://" contains "<message>"

    Examples:
      | case                  | script                                                     | option                    | message                                      |
      | No Pi                 |                                                            | command = 'absent-pi'     | cannot find absent-pi. Install Pi            |
      | Pi is not executable  |                                                            | command = './pi.sh'       | cannot run ./pi.sh (EACCES)                  |
      | No Node               | PATH=/nowhere exec /usr/bin/env node                       | command = ['sh', 'pi.sh'] | Pi cannot find Node. Put Node 22.19 or newer |
      | An old Node           | printf 'SyntaxError\\n\\nNode.js v18.20.4\\n' >&2; exit 1  | command = ['sh', 'pi.sh'] | Node 18.20 is too old for Pi                 |
      | A bad option          |                                                            | arguments = '--verbose'   | vim.g.pivi_arguments must be a list          |

  Scenario: A flag that Pi lacks
    When I run ":let g:pivi_arguments = ['-zz']"
    And I run ":Pi ask my words"
    Then the editor reports the error "Unknown option: -zz"
    And Pi exits with code 1
    And the prompt is "my words"
    And Pi has 0 running processes
    When I run ":checkhealth pivi"
    Then the buffer "health://" contains "Unknown option: -zz"
    And Pi exits with code 1

  Scenario: A Node so old that its crash does not name its version
    Given a file "bin/node" containing:
      """
      #!/bin/sh
      [ "$1" = --version ] && echo v12.22.12 && exit
      echo 'SyntaxError: The requested module does not provide an export' >&2
      echo '    at ModuleJob._instantiate (internal/modules/esm/module_job.js:97:21)' >&2
      exit 1
      """
    When I run ":call setfperm('bin/node', 'rwx------') | let $PATH = getcwd() .. '/bin:' .. $PATH"
    And I run ":let g:pivi_command = ['node', 'cli.js']"
    And I run ":Pi ask my words"
    Then the editor reports the error "Node 12.22 is too old for Pi"
    And the prompt is "my words"
    When I run ":checkhealth pivi"
    Then the buffer "health://" contains "Node 12.22 is too old for Pi"

  Scenario: The draft is sent once the cause is gone
    Given the model replies "Here now."
    When I run ":let g:pivi_command = 'absent-pi'"
    And I run ":Pi ask my words"
    Then the editor reports the error "cannot find absent-pi"
    When I run ":unlet g:pivi_command"
    And I go to the prompt
    And I press "<CR>"
    Then the screen shows "Here now."
    And the model was sent "my words"

  Scenario: A sound set-up is reported as sound, and a misspelt option is pointed out
    When I run ":let g:pivi_argument = []"
    And I run ":checkhealth pivi"
    Then the buffer "health://" contains "Pi starts, with the model scripted/one"
    And the buffer "health://" contains "vim.g.pivi_argument is not an option"
    And the Lua expression "not table.concat(vim.fn.getline(1, '$')):find('ERROR')" is true
    And Pi has 0 running processes

  Scenario: No model
    Given Pi has the extension "../fixtures/logged-out.ts"
    When I run ":Pi ask my words"
    Then the screen does not show "Press ENTER"
    And the editor reports the error "Pi has no model. Log in with :Pi /login"
    And the prompt is "my words"
    When I run ":checkhealth pivi"
    Then the buffer "health://" contains "Pi has no model. Log in with :Pi /login"

  Scenario: A model with no login
    Given Pi has the extension "../fixtures/logged-out.ts"
    When I run ":let g:pivi_arguments = ['--model', 'scripted/two']"
    And I run ":Pi ask my words"
    Then the screen does not show "Press ENTER"
    And the editor reports the error "Pi has no login. Log in with :Pi /login"
    And the prompt is "my words"
    When I run ":checkhealth pivi"
    Then the buffer "health://" contains "Pi has no login. Log in with :Pi /login"

  Scenario Outline: The page of <command> has what Pi said as it failed
    Given a file "pi.sh" containing:
      """
      read -r _ <gate; printf 'Loading\nthe extension tides.ts is broken\n' >&2; exit 3
      """
    When I run ":call system('mkfifo gate') | let g:pivi_command = ['sh', 'pi.sh']"
    And I run ":Pi"
    And I run "<command>"
    Then the screen shows "Reading the session…"
    When I run ":call writefile([''], 'gate', 'S')"
    Then the editor reports the error "exit code 3"
    And the Lua expression "vim.fn.getline('$') == 'the extension tides.ts is broken'" is true
    When I press "<CR>q"
    Then the Lua expression "vim.fn.tabpagenr('$') == 1" is true

    Examples:
      | command     |
      | :Pi tree    |
      | :Pi changes |
