Feature: questionnaire
  A tool that asks in a component of its own, which only Pi's terminal can show.

  Background:
    Given Pi has its example extension "questionnaire"

  Scenario: With no terminal the model is told so
    Given the model calls "questionnaire" with:
      """
      {"questions": [{"id": "sea", "prompt": "Which sea?", "options": []}]}
      """
    And the model replies "I cannot ask."
    When Pi is prompted with "Ask me"
    Then the tool "questionnaire" returned "UI not available"

  Scenario: With no questions nothing opens
    Given Pi runs in its terminal
    And the model calls "questionnaire" with:
      """
      {"questions": []}
      """
    And the model replies "Nothing to ask."
    When Pi is prompted with "Ask me"
    Then the tool "questionnaire" returned "No questions provided"
    And the screen shows "questionnaire 0 questions"

  Rule: One question is a plain list

    Background:
      Given Pi runs in its terminal
      And the model calls "questionnaire" with:
        """
        {"questions": [{"id": "sea", "prompt": "Which sea shall the almanac cover in its first edition?", "options": [
          {"value": "north", "label": "North Sea", "description": "Large tides"},
          {"value": "baltic", "label": "Baltic"}
        ]}]}
        """
      And the model replies "Noted."
      When Pi is prompted with "Ask me"

    Scenario: The arrows choose, and stop at the ends
      Then the screen shows:
        """
        > 1. North Sea
             Large tides
          2. Baltic
          3. Type something.
        """
      When I press "<Up><Down><Down><Down><Up>"
      Then "2. Baltic" is highlighted as "accent"
      When I press "<CR>"
      Then the tool "questionnaire" returned exactly:
        """
        Q1: user selected: 2. Baltic
        """
      And the screen shows "questionnaire 1 question (sea)"
      And the screen shows "✓ sea: 2. Baltic"

    Scenario: The user writes an answer, after thinking better of the first
      When I press "<Down><Down><CR>"
      And I type "Dead Sea"
      And I press "<Esc>"
      Then the screen does not show "Your answer:"
      When I press "<CR>"
      And I type "Irish Sea\n"
      Then the tool "questionnaire" returned exactly:
        """
        Q1: user wrote: Irish Sea
        """
      And the screen shows "✓ sea: (wrote) Irish Sea"

    Scenario: A narrow terminal wraps the question, and Escape cancels it
      When the editor is 40 columns by 24 rows
      # The component keeps its lines until a key is pressed.
      And I press "<Down>"
      Then the screen shows:
        """
        Which sea shall the almanac cover in
        its first edition?
        """
      When I press "<Esc>"
      Then the tool "questionnaire" returned "User cancelled the questionnaire"
      And "Cancelled" is highlighted as "warning"

  Rule: Several questions have tabs

    Background:
      Given Pi runs in its terminal
      And the model calls "questionnaire" with:
        """
        {"questions": [
          {"id": "sea", "label": "Sea", "prompt": "Which sea?", "allowOther": false, "options": [{"value": "n", "label": "North Sea"}]},
          {"id": "unit", "prompt": "Which unit?", "options": [{"value": "m", "label": "Metres"}]}
        ]}
        """
      And the model replies "Noted."
      When Pi is prompted with "Ask me"

    Scenario: All must be answered before they can be submitted
      Then the screen shows "□ Sea   □ Q2   ✓ Submit"
      And the screen does not show "Type something"
      When I press "<CR><Tab><CR>"
      Then the screen shows "Unanswered: Q2"
      When I press "<S-Tab><Down><CR><CR>"
      Then the screen shows:
        """
        Sea: North Sea
        Q2: (wrote) (no response)

        Press Enter to submit
        """
      When I press "<CR>"
      Then the tool "questionnaire" returned exactly:
        """
        Sea: user selected: 1. North Sea
        Q2: user wrote: (no response)
        """

    Scenario: The tabs wrap round, and the last one cancels too
      When I press "<Right>"
      Then the screen shows "Which unit?"
      When I press "<Left><Left>"
      Then the screen shows "Unanswered: Sea, Q2"
      When I press "<Esc>"
      Then the tool "questionnaire" returned "User cancelled"
