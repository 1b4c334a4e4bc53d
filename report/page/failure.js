import { button, h } from "./dom.js";

/**
 * Says why a scenario failed, and how to run it again.
 * @param {Scenario} scenario
 * @param {(violation: Violation) => Child} stepOf Leads to a violation's step.
 */
export function failure(scenario, stepOf) {
  if (scenario.status !== "fail") return null;
  const { step, step_location, pi_stderr, clues = [] } = scenario.evidence ?? {};
  return h(
    "section",
    "card failure",
    step && field("Step", h("div", "", h("b", "", step), h("span", "where", step_location))),
    ...errorFields(scenario.error),
    ...scenario.violations.map((violation) => {
      const detail = h("pre", "violation", h("b", "", `${violation.guard} guard: `), violation.detail);
      return field("Violation", h("div", "", stepOf(violation), detail));
    }),
    ...clues.map(({ label, text }) => field(label, h("pre", "", text))),
    pi_stderr && field("Pi's stderr", h("pre", "", pi_stderr)),
    scenario.kept && field("Kept in", h("pre", "", scenario.kept)),
    scenario.rerun && field("Rerun", rerun(scenario.rerun)),
  );
}

/**
 * @param {string} label
 * @param {HTMLElement} content
 */
export function field(label, content) {
  return h("div", "field", h("span", "label", label), content);
}

/**
 * Splits an error in the form of steps/expect.go. Any other is shown whole.
 * @param {string} error
 */
function errorFields(error) {
  const [, wait, expected, seen] = /^(?:(after \S+): )?expected (.*?)\nseen: (.*)$/s.exec(error) ?? [];
  if (expected === undefined || seen === undefined) return error ? [field("Error", h("pre", "", error))] : [];
  /** @param {string} text */
  const unquoted = (text) => text.replace(/^ {2}\|( |$)/gm, "").replace(/^\n/, "");
  return [
    field("Expected", h("pre", "expected", unquoted(expected))),
    field(wait ? `Seen ${wait}` : "Seen", h("pre", "seen", unquoted(seen))),
  ];
}

/** @param {string} command */
function rerun(command) {
  const code = h("pre", "grow", command);
  const copy = button(
    async () => {
      getSelection()?.selectAllChildren(code);
      // A page that is served over plain HTTP has no clipboard; the selection is left to copy by hand.
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    },
    "control",
    "Copy",
  );
  return h("div", "rerun", code, copy);
}
