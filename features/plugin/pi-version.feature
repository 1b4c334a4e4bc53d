Feature: The health check says how Pi's version stands
  The real Pi runs behind a wrapper that answers --version for it.

  Scenario Outline: <case>
    Given a file "pi.sh" containing:
      """
      [ "$1" = --version ] && echo "<version>" && exit
      exec pi "$@"
      """
    When I run ":let g:pivi_command = ['sh', 'pi.sh']"
    And I run ":checkhealth pivi"
    Then the buffer "health://" contains "<word>"

    Examples:
      | case       | version | word                                                                      |
      | Older      | 1.0.3   | WARNING Pi 1.0.3 is older than 1.10.0, the oldest that pivi is tested with |
      | Tested     | 1.10.7  | OK Pi 1.10.7                                                              |
      | Newer      | 2.0.0   | Pi 2.0.0 is newer than 1.10, the newest that pivi is tested with          |
      | Not stated | nightly | WARNING Pi did not say which version it is                                |
