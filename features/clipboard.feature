@images
Feature: An image on the clipboard
  <C-v> in the prompt, an empty paste and :Pi attach clipboard mention a private copy of it.

  Boundary: Small programs stand in for wl-paste, xclip and PowerShell. macOS's osascript is not tried.

  Background:
    Given the editor must not ask to press ENTER
    And the project is a copy of "fixtures/pictures"
    And a file "bin/xclip" containing:
      """
      #!/bin/sh
      case "$*" in
        *TARGETS*) printf 'TARGETS\n%s\n' "$HELD" ;;
        *image/png*) until [ ! -e "$FOLDER/hold" ]; do sleep 0.05; done; cat "$FOLDER/red.png" ;;
        *) exit 1 ;;
      esac
      """
    And a file "bin/wl-paste" containing:
      """
      #!/bin/sh
      case "$*" in
        --list-types) echo "${HELD_BY_WAYLAND:-$HELD}" ;;
        *image/png) cat "$FOLDER/red.png" ;;
      esac
      """
    And a file "bin/powershell.exe" containing:
      """
      #!/bin/sh
      base64 < "$FOLDER/red.png" | tr -d '\n'
      """
    And the shell command "chmod +x bin/*" is run
    And I run ":let [$FOLDER, $PATH, $HELD] = [getcwd(), getcwd() .. '/bin:' .. $PATH, 'image/png']"

  Scenario Outline: The key pastes it at the cursor, with <variable>
    Given the model replies "Red."
    When I run ":let $<variable> = 'x'"
    And I run ":Pi"
    And I press "Is this?<Left><C-v>"
    Then the screen shows ".png"
    And the Lua expression "vim.fn.getline(1):find('^Is this @%S+/pivi/pasted/%x+%.png %?$') ~= nil" is true
    And the Lua expression "vim.fn.getfperm(vim.fn.glob(vim.fn.stdpath('state') .. '/pivi/pasted/*')) == 'rw-------'" is true
    When I press "<C-s>"
    Then the model was sent "[image/png]"

    Examples:
      | variable        |
      | DISPLAY         |
      | WAYLAND_DISPLAY |
      | WSL_DISTRO_NAME |

  Scenario Outline: So does <way>
    Given the model replies "Red."
    When I run ":let $DISPLAY = 'x'"
    And I run ":Pi"
    And I press "<keys>"
    Then the screen shows ".png"
    When I press "<C-s>"
    Then the model was sent "[image/png]"

    Examples:
      | way            | keys                                      |
      | the command    | <Cmd>Pi attach clipboard<CR>              |
      | an empty paste | <Cmd>call nvim_paste('', v:false, -1)<CR> |

  Scenario Outline: With no image the key is <meaning>
    When I run ":let [$DISPLAY, $WAYLAND_DISPLAY, $HELD_BY_WAYLAND] = ['x', 'x', 'text/plain']"
    And I run ":<setup>"
    And I run ":Pi"
    And I press "a<C-v>"
    And I press "065"
    Then the prompt is "<draft>"

    Examples:
      | meaning    | setup                 | draft      |
      | Neovim's   | echo                  | aA         |
      | the user's | inoremap <C-v> [mine] | a[mine]065 |

  Scenario: A slow clipboard does not hold up typing
    When I run ":let $DISPLAY = 'x'"
    And I run ":call writefile([], 'hold')"
    And I run ":Pi"
    And I press "<C-v>Look"
    Then the prompt is "Look"
    When I run ":call delete('hold')"
    Then the screen shows "Look @"

  Scenario Outline: It says why there is none: <message>
    When I run ":Pi"
    And Pi is idle
    And I run ":<setup>"
    And I run ":Pi attach clipboard"
    Then the screen shows "<message>"
    And the prompt is ""

    Examples:
      | setup                                                 | message                              |
      | let [$DISPLAY, $HELD] = ['x', 'UTF8_STRING']          | the clipboard holds no image         |
      | let [$DISPLAY, $PATH] = ['x', '']                     | pasting an image needs xclip on PATH |
      | echo                                                  | no display, so no clipboard          |
      | let $DISPLAY = 'x' .. writefile(['Words'], 'red.png') | the clipboard's image is damaged     |

  Scenario: An old copy stays while a saved draft mentions it, and else goes
    Given the model replies "Red."
    When I run ":let $DISPLAY = 'x'"
    And I run ":Pi"
    And I press "<C-v>"
    Then the screen shows ".png"
    When I run ":call system('cd ' .. stdpath('state') .. '/pivi/pasted; touch 0abc.png; touch -t 202001010000 *; touch 0def.png')"
    And the editor is restarted
    And I run ":Pi"
    And Pi is idle
    Then the Lua expression "#vim.fn.readdir(vim.fn.stdpath('state') .. '/pivi/pasted') == 2" is true
    When I press "<C-s>"
    Then the model was sent "[image/png]"
