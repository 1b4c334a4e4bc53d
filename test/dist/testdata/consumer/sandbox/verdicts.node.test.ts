import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const lines = readFileSync(new URL("failing.ts", import.meta.url), "utf8").split("\n");
const guards = ["settings", "leak", "handler", "script"].map((guard) => new RegExp(`VIOLATION of the ${guard} guard`));

/** What each test's first error must say. */
const expected: Record<string, RegExp[]> = {
  guards: [...guards, /the kiln cracked/, /Never asked for/, /End of Pi's stderr:\n.*the kiln is too hot/],
  step: [/the file "a.txt" does not exist\n +expected no file "a.txt"\n +seen: it exists/],
  "not awaited": [/could check nothing/],
  caught: [/the nearest is: the model replies \{string\}/],
  own: [/^RangeError: my own mistake/],
  "never started": [/is an await missing\?/],
  "bad option": [/looked for sandbox\/no-such.ts and no-such.ts/],
  "bad flag": [/timeout must be above 0/],
  "out of time": [/timed out|STACK_TRACE_ERROR/],
};

const runners = {
  "node:test": ["--test", "--test-reporter=./sandbox/reporter.ts", "sandbox/failing.node.ts"],
  vitest: ["node_modules/vitest/vitest.mjs", "run", "--reporter=json", "--outputFile=verdicts.json", "failing.spec"],
};

for (const [runner, args] of Object.entries(runners)) {
  test(`each mistake fails its test under ${runner}`, () => {
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
    assert.equal(status, 1, stdout + stderr);
    assert.doesNotMatch(stderr, /^pivi-e2e: --timeout/m, "an error is printed as well as thrown");
    assert.ok(existsSync(`${runner}.cleaned`), "a violation kept the test's own hook from running");
    const verdicts: { title: string; status: string; failureMessages: string[] }[] = JSON.parse(
      runner === "vitest" ? readFileSync("verdicts.json", "utf8") : stdout,
    ).testResults[0].assertionResults;
    assert.deepEqual(
      verdicts.map(({ title, status }) => [title, status]),
      Object.keys(expected).map((title) => [title, "failed"]),
    );
    for (const { title, failureMessages } of verdicts) {
      const [first = ""] = failureMessages;
      for (const pattern of expected[title] ?? []) assert.match(first, pattern);
      const line = lines.findIndex((text) => text.endsWith(`// ${title}`)) + 1;
      if (line > 0) assert.match(/\n {4}at .*/.exec(first)?.[0] ?? first, new RegExp(`failing\\.ts:${line}:`));
      if (title === "bad flag") continue;
      const traces = [...failureMessages.join("\n").matchAll(/Trace: (.*)index\.html/g)];
      assert.equal(traces.length, 1, failureMessages.join("\n"));
      const folder = traces[0]?.[1] ?? "";
      assert.ok(existsSync(`${folder}index.html`) && readdirSync(folder).includes("junit.xml"));
      const report = JSON.parse(readFileSync(`${folder}report.json`, "utf8"));
      assert.deepEqual([report.verdict, report.scenarios[0].name], ["fail", title]);
    }
  });
}
