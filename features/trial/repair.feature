@trial
Feature: pi-trial's repair, in Neovim
  Boundary: the sample, its tests and the tools are pi-trial's own. The replies are a fixed script, and not the
  trial's model, which goes by the results.

  Background:
    Given the editor is 160 columns by 40 rows
    And the project is a copy of "../../trial/internal/task/sample"

  Scenario: With Pi's own tools, the repair lands in the buffer, and u takes it back
    Given the model calls "bash" with:
      """
      {"command": "node total.test.mjs"}
      """
    And the model calls "edit" with:
      """
      {"path": "total.mjs", "edits": [{"oldText": "item.price;", "newText": "item.price * item.quantity;"}]}
      """
    And the model calls "bash" with:
      """
      {"command": "node total.test.mjs"}
      """
    And the model replies "Fixed."
    And the model calls "bash" with:
      """
      {"command": "node total.test.mjs"}
      """
    And the model replies "A price times 0 is 0."
    When I run ":edit total.mjs"
    And I run ":Pi ask Fix total.mjs so that its tests pass."
    And Pi is idle
    Then the screen shows "✗ bash node total.test.mjs"
    And the screen shows "✓ edit total.mjs · +1 -1"
    And the screen shows "✓ bash node total.test.mjs"
    And the tool "bash" failed with "FAIL a zero quantity: expected 0, got 250\n3 passed, 3 failed"
    And the buffer "total.mjs" contains "sum += item.price * item.quantity;"
    When I run ":Pi ask Retest and explain the zero quantity."
    Then the screen shows "A price times 0 is 0."
    And request 6 matches "(?s)3 passed, 3 failed.*6 passed, 0 failed.*Retest and explain.*6 passed, 0 failed"
    And the screen shows "✗ bash node total.test.mjs"
    And the file "total.mjs" is:
      """
      /** @param {{ price: number, quantity: number }[]} items */
      export function total(items) {
        let sum = 0;
        for (const item of items) {
          sum += item.price * item.quantity;
        }
        return sum;
      }
      """
    When I press "u"
    Then the buffer "total.mjs" contains "sum += item.price;"

  Scenario: With the trial's tools, a failing run is a result and not an error
    Given Pi has the extension "../../trial/internal/task/tools.ts"
    And the model calls "run_coding_tests" with:
      """
      {}
      """
    And the model calls "replace_coding_text" with:
      """
      {"path": "total.mjs", "oldText": "item.price;", "newText": "item.price * item.quantity;"}
      """
    And the model calls "run_coding_tests" with:
      """
      {}
      """
    And the model replies "Fixed."
    When I run Lua:
      """
      vim.env.PI_TRIAL_LIMITS = vim.json.encode({ toolCalls = 3, testRuns = 2, sourceUnits = 8192, outputKiB = 16, testMs = 60000 })
      """
    And I run ":Pi ask Fix total.mjs so that its tests pass."
    Then the screen shows "Fixed."
    And the screen shows "✓ replace_coding_text"
    And the screen does not show "✗"
    And request 4 matches "(?s)3 passed, 3 failed\nexit 1.*6 passed, 0 failed\nexit 0"
    And the file "total.mjs" contains "sum += item.price * item.quantity;"
