import { duration, h, mark } from "./dom.js";
import { result, scenarios } from "./run.js";

/** @param {string} status */
const countOf = (status) => scenarios.filter((scenario) => scenario.status === status).length;

/** Only a whole run is a plain, green pass. */
export function verdict() {
  const { shard, selection, interrupted, goals } = result;
  const passed = result.verdict === "pass";
  const failure = interrupted ? "Interrupted" : "Failed";
  if (shard) {
    const title = `Shard ${shard.index} of ${shard.count}`;
    if (!passed) return { status: "fail", title: `${title}: ${failure.toLowerCase()}` };
    return { status: "partial", title: `${title}: ${scenarios.length > 0 ? "no failure here" : "nothing to run"}` };
  }
  if (!passed) return { status: "fail", title: failure };
  if (selection || goals.some((goal) => goal.passed < goal.total)) {
    return { status: "partial", title: "Passed: the chosen scenarios only" };
  }
  return { status: "pass", title: "Passed" };
}

/** Says what the run leaves out. */
function caveats() {
  const { shard, selection, interrupted } = result;
  const lines = [
    shard &&
      `This shard has ${scenarios.length} of the run's ${shard.total} scenarios. ` +
        "For the run's verdict, merge the shards with pivi-e2e matrix.",
    selection && `Chosen with: ${selection}`,
    interrupted &&
      `The run was stopped with ${countOf("skipped")} of ${scenarios.length} scenarios still to start. ` +
        "Any that was running counts as failed.",
  ];
  return lines.map((line) => line && h("p", "caveat", line));
}

export function banner() {
  /** @type {(value: number, label: string, status: string) => Child} */
  const figure = (value, label, status) => value > 0 && h("div", `figure ${status}`, h("b", "", `${value}`), label);
  const versions = Object.entries(result.versions ?? {}).map(([name, version]) => `${name} ${version}`);
  const violations = result.violations.length;
  const { status, title } = verdict();
  return h(
    "header",
    "banner",
    h("div", "", h("h1", "", mark(status), title), h("p", "quiet", ["pivi-e2e", ...versions].join(" · "))),
    h(
      "div",
      "figures",
      figure(countOf("fail"), "failed", "fail"),
      figure(violations, violations === 1 ? "violation" : "violations", "fail"),
      figure(countOf("pass"), "passed", "pass"),
      figure(countOf("skipped"), "skipped", ""),
      h("div", "figure", h("b", "", duration(result.duration_ms)), "in all"),
    ),
    ...caveats(),
  );
}
