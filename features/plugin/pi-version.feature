Feature: The health check says how Pi's version stands
  The real Pi runs behind a wrapper that answers --version for it, or that takes something away.

  Background:
    Given the editor must not ask to press ENTER

  Scenario Outline: <case>
    Given a file "pi.sh" containing:
      """
      [ "$1" = --version ] && echo "<version>" && exit
      exec pi "$@"
      """
    When I run ":let g:pivi_command = ['sh', 'pi.sh']"
    And I run ":checkhealth pivi"
    Then the buffer "health://" contains "<word>"
    And the buffer "health://" contains "OK Pi's flags, answers and file tools are as pivi assumes"

    Examples:
      | case       | version | word                                                                      |
      | Older      | 1.0.3   | WARNING Pi 1.0.3 is older than 1.10.0, the oldest that pivi is tested with |
      | The oldest | 1.10.0  | OK Pi 1.10.0                                                              |
      | Newer      | 2.0.0   | OK Pi 2.0.0                                                               |
      | Not stated | nightly | WARNING Pi did not say which version it is                                |

  Scenario: Each assumption that does not hold is named
    Given a file "pi.sh" containing:
      """
      pi "$@" | sed -e 's/--no-mcp/--without-mcp/' -e 's/"followUp"/"later"/'
      """
    And a file "older.ts" containing:
      """
      export default (pi) =>
        pi.on("session_start", (_, { sessionManager }) => {
          sessionManager.getLeafEntry = undefined;
          sessionManager.getHeader().version = 4;
        });
      """
    When I run ":let g:pivi_command = ['sh', 'pi.sh'] | let g:pivi_arguments = ['--extension', 'older.ts']"
    And I run ":checkhealth pivi"
    Then the buffer "health://" contains "WARNING pivi assumes that Pi has the flag --no-mcp, which is not so"
    And the buffer "health://" contains "pivi assumes that clear_queue answers with followUp,"
    And the buffer "health://" contains "pivi assumes that the session manager has getLeafEntry,"
    And the buffer "health://" contains "pivi assumes that sessions have format 3,"
    And the Lua expression "#vim.fn.matchbufline('%', 'pivi assumes', 1, '$') == 4" is true

  Scenario: A version on standard error counts
    Given a file "pi.sh" containing:
      """
      [ "$1" = --version ] && echo 0.74.2 >&2 && exit
      exec pi "$@"
      """
    When I run ":let g:pivi_command = ['sh', 'pi.sh']"
    And I run ":checkhealth pivi"
    Then the buffer "health://" contains "WARNING Pi 0.74.2 is older than"

  Scenario: A Pi that does not know a command of the start is stopped, and the draft stays
    Given a file "pi.sh" containing:
      """
      exec pi "$@" < <(exec sed -u s/get_entries/get_nothing/)
      """
    When I run ":let g:pivi_command = ['bash', 'pi.sh']"
    And I run ":Pi ask Hello"
    Then the editor reports the error "may be too old; see :checkhealth pivi"
    And the prompt is "Hello"
