import { startSandbox } from "pivi-e2e";
import { expect, test, vi } from "vitest";

test("drives Pi, under fake timers", async (t) => {
  vi.useFakeTimers();
  t.onTestFinished(() => void vi.useRealTimers());
  const { pi, dialog } = await startSandbox(t, { extension: new URL("kiln.ts", import.meta.url), timeout: 60_000 });
  await pi.prompt("/fire");
  await dialog.choose("Low");
  await dialog.answer("Name", "Cup");
  expect((await pi.state()).statuses).toEqual(["Cup at Low"]);
});
