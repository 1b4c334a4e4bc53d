Feature: A command that waits for a person ends
  Pi's commands have no terminal. One that opens an editor fails at once, and says why.

  Background:
    Given the editor must not ask to press ENTER
    And the editor is 160 columns by 40 rows
    And a file "~/.gitconfig" containing:
      """
      [user]
      name = Kestrel
      email = kestrel@example.invalid
      """
    And I run ":call system('git init && git commit --allow-empty -m one && git commit --allow-empty -m two')"
    And I run ":let $PATH ..= ':' .. fnamemodify(v:progpath, ':h')"

  Scenario Outline: <case>
    Given the model calls "bash" with:
      """
      {"command": "<command>"}
      """
    And the model replies "Done."
    When I run ":<setting>"
    And I run ":Pi ask Go"
    Then the screen shows "Done."
    And the tool "bash" failed with "it has no terminal and nobody can type"
    And the model was sent "it has no terminal and nobody can type"

    Examples:
      | case                 | setting                                             | command                  |
      | EDITOR               | let $EDITOR = 'nvim'                                | git commit --allow-empty |
      | GIT_EDITOR           | let $GIT_EDITOR = 'tail -f'                         | git commit --allow-empty |
      | core.editor          | call system('git config core.editor "tail -f"')     | git commit --allow-empty |
      | sequence.editor      | call system('git config sequence.editor "tail -f"') | git rebase -i HEAD~      |
      | VISUAL               | let $VISUAL = 'tail -f'                             | $VISUAL .git/HEAD        |
      | Neovim, by its name  | let $EDITOR = ''                                    | nvim +3 a.txt            |
      | Neovim, with options | let $EDITOR = ''                                    | nvim -c 'set tw=72' a    |

  Scenario: The user's own command ends too
    When I run ":let $EDITOR = 'nvim'"
    And I run ":Pi bash git commit --allow-empty"
    Then the screen shows "exited with code 1"
    And the transcript contains "it has no terminal and nobody can type"

  Scenario: An editor that needs no input still runs, and so does a Neovim that needs none
    Given a file "work.sh" containing:
      """
      set -e
      EDITOR='sed -i s/two/2/' git commit -q --allow-empty --amend
      git -c core.editor='sed -i s/2/22/' commit -q --allow-empty --amend
      GIT_EDITOR=true git rebase -q -i HEAD~
      nvim --headless -c 'call timer_start(1, {-> execute("write first | quit")})'
      nvim -c 'write second' -c quit
      echo "$(git log -1 --format=%s) $(ls first second | xargs) $PAGER [$NVIM$GPG_TTY] $(cat system)"
      """
    And a file "~/xdg/nvim/sysinit.vim" containing:
      """
      call writefile(['system'], 'system')
      """
    And the model calls "bash" with:
      """
      {"command": "sh work.sh"}
      """
    And the model replies "Done."
    When I run ":let [$PAGER, $NVIM, $GPG_TTY, $XDG_CONFIG_DIRS] = ['less', 'outer', 'terminal', expand('~/xdg')]"
    And I run ":Pi ask Go"
    Then the tool "bash" returned "22 first second cat [] system"
