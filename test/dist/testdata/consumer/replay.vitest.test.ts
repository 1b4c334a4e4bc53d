import { afterEach, expect, test, vi } from "vitest";

// As a setup file would, before the library loads.
vi.useFakeTimers();
const { createTuiReplaySession, formatReplay, replayTui, stripAnsi, viewFrame } = await import("pivi-e2e");

afterEach(() => {
  vi.useRealTimers();
});

function clock() {
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1000);
  return { render: () => [`\x1b[1m${ticks}`], dispose: () => clearInterval(timer) };
}

test("under fake timers a wait ends, and the test moves the component's clock", async () => {
  const session = await createTuiReplaySession({ create: clock });
  vi.advanceTimersByTime(3000);
  expect(viewFrame(await session.act({ type: "wait", ms: 1 })).map(stripAnsi)).toEqual(["3"]);
  session.close();
  expect(vi.getTimerCount()).toBe(0);
});

test("a replay needs no timer that a test can fake", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "setInterval", "clearInterval", "queueMicrotask"] });
  const result = await replayTui({ create: clock, actions: [{ type: "wait", label: "idle" }] });
  expect(formatReplay(result)).toBe("--- frame 0: start (50x35) ---\n0\n\n--- frame 1: idle (50x35) ---\n0\n");
  expect(vi.getTimerCount()).toBe(0);
});
