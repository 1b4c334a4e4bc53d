Feature: Hit-enter prompts

  Scenario Outline: A forbidden prompt, which <fate>
    Fails: prompt guard, step 2: the editor waited for a key
    Fails: the second line
    Given the editor must not ask to press ENTER
    When I press ":echo 'one' | echo 'the second line'<CR><keys>"
    Then Pi is settled

    Examples:
      | fate                  | keys |
      | the harness dismisses |      |
      | a key answers         | <CR> |

  Scenario: A question of Neovim's is left open
    Fails: the editor waited for a key
    Fails: Really?
    Given the editor must not ask to press ENTER
    When I run ":call confirm('Really?', '&Yes')"

  Scenario: An error leads to the step that caused it
    Fails: handler guard, step 2: Neovim showed an error
    When I run ":enew"
    And I run ":lua vim.defer_fn(function() _G.done = true; error('late') end, 0)"
    Then the Lua expression "done" is true
    When I run ":enew"
