Feature: A log of decisions

  Rule: The model records a decision only if the user agrees

    Background:
      Given the model calls "record_decision" with:
        """
        {"decision": "Keep prices in cents", "reason": "floats lose money"}
        """
      And the model replies "Understood."
      When Pi is prompted with "How should we store prices?"

    Scenario: The user agrees
      When I answer the dialog "Record this decision?" with "Yes"
      Then the tool "record_decision" returned "Recorded in DECISIONS.md."
      And the file "DECISIONS.md" is:
        """
        - Keep prices in cents: floats lose money
        """

    Scenario: The user declines
      When I answer the dialog "Record this decision?" with "No"
      Then the tool "record_decision" returned "The user declined"
      And the file "DECISIONS.md" does not exist

  Rule: /revisit puts one decision to the model

    Scenario: Only the chosen decision is sent
      Given a file "DECISIONS.md" containing:
        """
        - Keep prices in cents: floats lose money
        - Use SQLite: one server is enough
        """
      And the model replies "It still fits."
      When Pi is prompted with "/revisit"
      And I answer the dialog "Revisit which decision?" with "SQLite"
      Then the model was sent "Does this decision still fit the code? Use SQLite: one server is enough"
      And the model was not sent "floats lose money"

    Scenario: With no decisions there is nothing to ask
      When Pi is prompted with "/revisit"
      Then the model was called 0 times
