// Tests that must fail, for either runner. verdicts.node.test.ts runs them, and finds their lines by the comments.
import { writeFile } from "node:fs/promises";
import { startSandbox } from "pivi-e2e";

type Context = Parameters<typeof startSandbox>[0];
type Register = (name: string, options: { timeout: number }, body: (t: Context) => Promise<void>) => unknown;

export function register(test: Register): void {
  const long = { timeout: 120_000 };
  test("guards", long, async (t) => {
    const { model, pi } = await startSandbox(t, { extension: "./kiln.ts", timeout: 60_000 }); // guards
    if ("after" in t) t.after(() => writeFile("node:test.cleaned", ""));
    else t.onTestFinished(() => writeFile("vitest.cleaned", ""));
    await model.replies("Never asked for");
    await pi.prompt("/misbehave");
    await pi.logged("too hot");
  });
  test("step", long, async (t) => {
    const { file } = await startSandbox(t, { files: { "a.txt": "" } });
    await file("a.txt").doesNotExist(); // step
  });
  test("not awaited", long, async (t) => {
    const { model } = await startSandbox(t);
    model.wasSent(""); // not awaited
  });
  test("caught", long, async (t) => {
    const { step } = await startSandbox(t);
    // @ts-expect-error
    await step("the model replys {string}", "Hi").catch(() => {}); // caught
  });
  test("own", long, async (t) => {
    const { file } = await startSandbox(t);
    await file("a.txt").write("");
    throw new RangeError("my own mistake"); // own
  });
  test("never started", long, async (t) => {
    startSandbox(t); // never started
  });
  test("bad option", long, async (t) => {
    await startSandbox(t, { extension: "./no-such.ts" }); // bad option
  });
  test("bad flag", long, async (t) => {
    await startSandbox(t, { timeout: 0 }); // bad flag
  });
  test("out of time", { timeout: 1000 }, async (t) => {
    const { file } = await startSandbox(t, { timeout: 3_600_000 });
    await file("never.txt").exists();
  });
}
