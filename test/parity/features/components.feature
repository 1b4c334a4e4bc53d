Feature: Components that take keys

  Background:
    Given Pi runs in the place under test

  @sample
  Scenario: questionnaire asks over tabs, and draws the answers
    Given Pi has its example extension "questionnaire"
    And the model calls "questionnaire" with:
      """
      {"questions": [
        {"id": "sea", "label": "Sea", "prompt": "Which sea?", "options": [{"value": "n", "label": "North"}, {"value": "b", "label": "Baltic"}]},
        {"id": "unit", "label": "Unit", "prompt": "Which unit?", "options": [{"value": "m", "label": "Metres"}]}
      ]}
      """
    And the model replies "Noted."
    When Pi is prompted with "Ask me"
    Then the screen shows "□ Sea   □ Unit   ✓ Submit"
    And the screen shows "> 1. North"
    When I press "<Down>"
    Then the screen shows "> 2. Baltic"
    When I press "<CR><Tab>"
    Then the screen shows "Unanswered: Unit"
    When I press "<S-Tab><Down><CR>"
    And I type "Fathoms\n"
    Then the screen shows "Press Enter to submit"
    When I press "<CR>"
    Then the tool "questionnaire" returned exactly:
      """
      Sea: user selected: 2. Baltic
      Unit: user wrote: Fathoms
      """
    And the screen shows "questionnaire 2 questions (Sea, Unit)"
    And the screen shows "✓ unit: (wrote) Fathoms"
    And the screen does not show "Ready to submit"

  Scenario: question takes a pasted answer, after Escape has left its editor
    Given Pi has its example extension "question"
    And the model calls "question" with:
      """
      {"question": "Which sea?", "options": [{"label": "North", "description": "Large tides"}]}
      """
    And the model replies "Noted."
    When Pi is prompted with "Ask me"
    Then the screen shows "> 1. North"
    When I press "<Down><CR>"
    Then the screen shows "Your answer:"
    When I press "<Esc>"
    Then the screen does not show "Your answer:"
    When I press "<CR>"
    And I paste:
      """
      Irish Sea
      """
    And I press "<CR>"
    Then the tool "question" returned "User wrote: Irish Sea"
    And the screen shows "✓ (wrote) Irish Sea"

  Scenario: question is cancelled with Escape, and the prompt has the keys again
    Given Pi has its example extension "question"
    And the model calls "question" with:
      """
      {"question": "Which sea?", "options": [{"label": "North"}]}
      """
    And the model replies "As you like."
    And the model replies "Farewell."
    When Pi is prompted with "Ask me"
    And I press "<Esc>"
    Then the tool "question" returned "User cancelled the selection"
    And the screen shows "As you like."
    When I type "Goodbye"
    And I send the draft
    Then the model was sent "Goodbye"
    And the screen shows "Farewell."

  Scenario: todo draws its calls, and lists them in a component
    Given Pi has its example extension "todo"
    And the model calls "todo" with:
      """
      {"action": "add", "text": "Buy rope"}
      """
    And the model replies "Added."
    When Pi is prompted with "Remember the rope"
    Then the screen shows "todo add \"Buy rope\""
    And the screen shows "✓ Added #1 Buy rope"
    And Pi is idle
    When Pi is prompted with "/todos"
    Then the screen shows "0/1 completed"
    And the screen shows "○ #1 Buy rope"
    When I press "<Esc>"
    Then the screen does not show "0/1 completed"
    And Pi is idle

  Scenario: tools switches a tool off in a list of settings
    Given Pi has its example extension "tools"
    And the model replies "I cannot read."
    When Pi is prompted with "/tools"
    Then the screen shows "Tool Configuration"
    And the screen shows "→ read"
    When I press "<CR><Esc>"
    Then the screen does not show "Tool Configuration"
    When Pi is prompted with "Look"
    Then the model was not offered the tool "read"
    And the model was offered the tool "bash"

  Scenario: preset is chosen from a list
    Given Pi has its example extension "preset"
    And a file "~/.pi/agent/presets.json" containing:
      """
      {"brief": {"instructions": "Be brief."}, "deep": {"thinkingLevel": "high", "instructions": "Dig deep."}}
      """
    And the model replies "Digging."
    When Pi is prompted with "/preset"
    Then the screen shows "Select Preset"
    When I press "<Down>"
    Then the screen shows "→ deep"
    When I press "<CR>"
    Then the screen shows "preset:deep"
    When Pi is prompted with "Go"
    Then the model was sent "Dig deep."

  Scenario: qna shows a loader, and then puts the questions in the draft
    Given Pi has its example extension "qna"
    And the model replies "Which sea, and which year?"
    And the model holds its next reply
    And the model replies "Q: Which ocean?"
    And the model replies "Thank you."
    When Pi is prompted with "Plan the almanac"
    Then Pi is idle
    When Pi is prompted with "/qna"
    Then the screen shows "Extracting questions using one..."
    When the model is released
    Then the screen shows "Q: Which ocean?"
    And the screen does not show "Extracting questions"
    When I send the draft
    Then request 3 matches "Q: Which ocean\?"

  Scenario: qna is cancelled at its loader
    Given Pi has its example extension "qna"
    And the model replies "Which sea?"
    And the model holds its next reply
    And the model replies "Never heard."
    When Pi is prompted with "Plan the almanac"
    Then Pi is idle
    When Pi is prompted with "/qna"
    Then the screen shows "Extracting questions using one..."
    When I press "<Esc>"
    Then the screen shows "Cancelled"
    And the screen does not show "Extracting questions"

  Scenario: summarize shows another model's summary as Markdown
    Given Pi has its example extension "summarize"
    And Pi has the model "openai/gpt-5.2"
    And the model replies "At six."
    And the model "openai/gpt-5.2" replies "We spoke of **tides** today."
    When Pi is prompted with "When is high tide?"
    Then Pi is idle
    When Pi is prompted with "/summarize"
    Then the screen shows "Conversation Summary"
    And the screen shows "We spoke of tides today."
    When I press "<CR>"
    Then the screen does not show "Conversation Summary"

  Scenario: handoff drafts a prompt, and carries it to a new session
    Given Pi has its example extension "handoff"
    And the model replies "At six."
    And the model holds its next reply
    And the model replies "Print the tide table."
    And the model replies "Printed."
    When Pi is prompted with "When is high tide?"
    Then Pi is idle
    When Pi is prompted with "/handoff print it"
    Then the screen shows "Generating handoff prompt..."
    When the model is released
    Then the screen shows "Edit handoff prompt"
    And the screen shows "Print the tide table."
    When I submit the text that I was given to edit
    Then the screen shows "Handoff ready."
    And the screen does not show "At six."
    When I send the draft
    Then request 3 matches "Print the tide table"
    And request 3 does not match "high tide"

  Scenario: snake moves by itself, and starts again on a key
    Given Pi has its example extension "snake"
    When Pi is prompted with "/snake"
    Then the screen shows "SNAKE │ Score:"
    # It runs into the wall after two seconds.
    And the screen shows "GAME OVER!"
    When I press "r"
    Then the screen shows "WASD to move"
    When I press "q"
    Then the screen does not show "SNAKE"
    And Pi has the entry "snake-save" with ""

  Scenario: space-invaders is put away with Escape, and comes back paused
    Given Pi has its example extension "space-invaders"
    When Pi is prompted with "/invaders"
    Then the screen shows "SPACE INVADERS │ Score: 0"
    When I press "<Esc>"
    Then the screen does not show "SPACE INVADERS"
    When Pi is prompted with "/invaders"
    Then the screen shows "PAUSED Press any key"
    When I press "<Space>"
    Then the screen shows "AD to move"
    When I press "q"
    Then the screen does not show "SPACE INVADERS"

  Scenario: tic-tac-toe stays open while the model takes its turn
    Given Pi has its example extension "tic-tac-toe"
    And the model holds its next reply
    And the model calls "tic_tac_toe" with:
      """
      {"action": "play"}
      """
    And the model replies "Your move."
    When Pi is prompted with "/tic-tac-toe"
    Then the screen shows "Turn: X (You)"
    When I press "<Right><CR>"
    Then the screen shows "Agent is thinking..."
    And the model was sent "Player X played at (row=1, col=2)"
    When the model is released
    Then the screen shows "◯"
    And the screen shows "Turn: X (You)"
    When I press "<Esc>"
    Then the screen does not show "ENTER play"
    And the screen shows "Player X played  →  next: O (Agent)"
    And the screen shows "✓ Placed O at (0,0)."

  @sample
  Scenario: interactive-shell lends the terminal to a program
    Given Pi has its example extension "interactive-shell"
    And a file "ask.sh" containing:
      """
      printf 'Your %s? ' name
      read -r name
      echo "$name" > name.txt
      """
    And the model replies "Good."
    When Pi runs the user's command "i sh ask.sh"
    Then the screen shows "Your name?"
    When I type "Kestrel\n"
    Then the file "name.txt" contains "Kestrel"
    And Pi is idle
    When Pi is prompted with "Did it work?"
    Then the model was sent "interactive command completed successfully"
