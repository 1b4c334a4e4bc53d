Feature: Extensions that are packages

  Scenario: A folder gets its dependency, and brings a tool, a skill and a template
    Given Pi has the extension "fixtures/greeter"
    And the model calls "greet" with:
      """
      {}
      """
    And the model replies "Done."
    When Pi is prompted with "/welcome Ann"
    Then the tool "greet" returned "Ahoy from a dependency"
    And the model was sent "Welcome Ann aboard."
    And the model was sent "Wave from the quay"

  Scenario: A subagent has the package too
    Given Pi has the package "fixtures/motto.tgz"
    And Pi has the extension "fixtures/child.ts"
    And the model calls "child" with:
      """
      {}
      """
    And the model replies "From the child." when sent "Child?"
    And the model replies "Done."
    When Pi is prompted with "Delegate"
    Then the tool "child" returned "From the child."
    And request 1 matches "Time and tide wait for no one"
    And request 2 matches "(?s)Time and tide wait for no one.*Child\?"
