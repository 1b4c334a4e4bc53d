@replay
Feature: Replaying a terminal component
  Boundary: the components are pi-tui's own, in a real Node. Nothing is drawn on a terminal, and Pi's
  interactive host (focus, cursor, transcript) takes no part.

  Scenario: A list follows the keys, and fits 20 columns
    When I replay "../../fixtures/components/list.ts" with:
      """
      [{"type": "key", "key": "down"}, {"type": "key", "key": "enter"}, {"type": "resize", "columns": 20}]
      """
    Then frame 0 shows "→ Apple"
    And frame 1 shows "→ Pear"
    And frame 1 does not show "Picked"
    And frame 2 shows "Ripe for"
    And frame 3 is:
      """
        Apple
      → Pear
        柿 Persimmon
      Picked pear
      """

  Scenario: A component in the project gets the scripted model's answer
    Given a file "answer.ts" containing:
      """
      import { Text } from "@earendil-works/pi-tui";

      export default () => {
        const text = new Text("Asking...", 0, 0);
        return {
          render: (width: number) => text.render(width),
          handleModelResult: (response: { text: string }) => text.setText(response.text),
        };
      };
      """
    And the model replies "A quince."
    When I replay "answer.ts" with:
      """
      [{"type": "model", "prompt": "Name a fruit"}]
      """
    Then frame 0 shows "Asking..."
    And frame 1 is:
      """
      A quince.
      """
    And the model was sent "Name a fruit"
    And the model was called 1 time
