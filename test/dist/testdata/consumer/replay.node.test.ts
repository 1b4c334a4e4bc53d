import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  createTextReplayFrame,
  createTuiReplaySession,
  formatReplay,
  type ReplayAction,
  type ReplayComponent,
  type ReplayModelRequest,
  replayTui,
  scrollbackLines,
  stripAnsi,
  viewFrame,
  writeReplayArtifacts,
  writeReplaySnapshot,
} from "pivi-e2e/replay";

function echo(): ReplayComponent {
  const lines: string[] = [];
  return {
    render: () => lines,
    handleInput: (data) => lines.push(data),
    handleModelResult: ({ text }) => lines.push(text),
  };
}

const hi: ReplayAction = { type: "text", text: "hi" };
const question: ReplayAction = { type: "model", prompt: "Fruit?" };

test("the view follows the bottom, and scrolls as far as the top", () => {
  const frame = createTextReplayFrame("a\nb\nc\nd\n", { rows: 2 });
  const split = (scrollOffset: number) =>
    `${scrollbackLines(frame, { scrollOffset })}|${viewFrame(frame, { scrollOffset })}`;
  assert.deepEqual([-1, 0, 1, 9].map(split), ["a,b|c,d", "a,b|c,d", "a|b,c", "|a,b"]);
  assert.deepEqual(scrollbackLines(frame), ["a", "b"]);
});

test("stripAnsi leaves the text, with its spaces and line feeds", () => {
  assert.equal(stripAnsi("\x1b[1ma \x1b[0m\n"), "a \n");
  assert.equal(stripAnsi("\x1b]8;;file:///\x07a \x1b]8;;\x07\r\n"), "a \n");
});

test("runModel answers, and its calls are saved", async () => {
  const asked: ReplayModelRequest[] = [];
  const result = await replayTui({
    create: echo,
    actions: [question, { ...question, model: "a/b", thinking: "High" }],
    runModel: async (request) => (asked.push(request) === 1 ? { text: "Pear", model: "c/d" } : "Fig"),
  });
  assert.deepEqual(asked, [
    { prompt: "Fruit?", thinking: "low" },
    { prompt: "Fruit?", model: "a/b", thinking: "high" },
  ]);
  assert.deepEqual(
    result.frames.map((frame) => frame.lines),
    [[], ["Pear"], ["Pear", "Fig"]],
  );
  const metadata = readFileSync(`${await writeReplayArtifacts(result)}/metadata.json`, "utf8");
  assert.deepEqual(JSON.parse(metadata).model_calls, [
    { prompt: "Fruit?", model: "c/d", text: "Pear" },
    { prompt: "Fruit?", model: "a/b", text: "Fig" },
  ]);
});

test("bad options are refused before the component is made", async () => {
  const cases: [object, RegExp][] = [
    [{ actions: [hi, question] }, /^action 2: a model action needs runModel/],
    [{ actions: [hi, { type: "key", key: "entre" }] }, /^action 2: unknown key "entre"/],
    [{ actions: [{ type: "wait", ms: Number.NaN }] }, /^action 1: "ms" must be a whole number/],
    [{ actions: [undefined] }, /^action 1: it must be an object/],
    [{ actions: hi }, /^actions: expected an array, found object$/],
    [{ actions: Array(10_001).fill(hi) }, /^there are 10001 actions/],
    [{ columns: 0 }, /^columns must be from 1 to 1000, not 0$/],
    [{ rows: "3" }, /^rows: expected a whole number, found string$/],
    [{ create: undefined }, /^create must be a function/],
  ];
  for (const [options, message] of cases) {
    await assert.rejects(replayTui({ create: () => assert.fail("it was made"), ...options }), { message });
  }
  // @ts-expect-error: the types refuse it too
  await assert.rejects(replayTui({ create: echo, actions: [{ type: "key", text: "a" }] }), /has no field "text"/);
  // @ts-expect-error: it is not awaited
  assert.throws(() => formatReplay(replayTui({ create: echo })), /the awaited result/);
  // @ts-expect-error: a result is not a frame
  await assert.rejects(writeReplaySnapshot(await replayTui({ create: echo })), /takes one frame/);
  await assert.rejects(writeReplayArtifacts(await replayTui({ create: echo }), { rootDir: "" }), /rootDir is blank/);
  // @ts-expect-error: the folder is an option
  await assert.rejects(writeReplayArtifacts({ frames: [] }, "folder"), /such as { rootDir }/);
  // @ts-expect-error: there is no text
  assert.throws(() => createTextReplayFrame(), /expected a string/);
  // @ts-expect-error: a result is not a frame
  assert.throws(() => viewFrame({ frames: [] }), /expected a frame/);
});

test("a bad component is named with its action", async () => {
  const cases: [unknown, RegExp][] = [
    [{}, /must return an object with a render/],
    [{ render: () => "text" }, /^the first render: render must return an array of strings, not 'text'$/],
    [{ render: () => Array(100_001).fill("") }, /^the first render: the frame has 100001 lines/],
    [{ render: () => ["x".repeat(9 << 20)] }, /larger than the limit of 8 MiB$/],
    [echo(), /^action 1 \(model "Fruit\?"\): runModel must give a string or { text }, not 1$/],
  ];
  for (const [component, message] of cases) {
    const options = { create: () => component as ReplayComponent, actions: [question], runModel: () => 1 as never };
    await assert.rejects(replayTui(options), { message });
  }
});

test("the test gets the very error that its code threw, and the component is disposed of", async () => {
  const own = new RangeError("own");
  const fail = () => {
    throw own;
  };
  const isOwn = (thrown: unknown) => thrown === own;
  await assert.rejects(replayTui({ create: fail }), isOwn);
  await assert.rejects(replayTui({ create: echo, actions: [question], runModel: fail }), isOwn);
  const faults = [
    { render: fail },
    { handleInput: fail },
    { handleInput: async () => fail() },
    { handleModelResult: fail },
  ];
  for (const fault of faults) {
    let disposed = 0;
    const create = () => ({ ...echo(), ...fault, dispose: () => disposed++ });
    await assert.rejects(replayTui({ create, actions: [hi, question], runModel: () => "" }), isOwn);
    assert.equal(disposed, 1);
  }
});

test("a session outlasts a refused action, and not its end", async (t) => {
  const dispose = t.mock.fn();
  const session = await createTuiReplaySession({ create: () => ({ ...echo(), dispose }), rows: 3 });
  await session.act({ type: "resize", columns: 9 });
  await assert.rejects(session.act({ type: "key", key: "" }), { message: /^action 2: / });
  assert.deepEqual(await session.act(hi), { label: 'text "hi"', columns: 9, rows: 3, renders: 0, lines: ["hi"] });
  assert.equal(session.last, session.frames[2]);
  assert.equal(dispose.mock.callCount(), 0);
  session.close();
  assert.equal(dispose.mock.callCount(), 1);
  await assert.rejects(session.act(hi), /the session has ended/);
});

test("a wait ends under mock timers", async (t) => {
  t.mock.timers.enable();
  const { last } = await replayTui({ create: echo, actions: [{ type: "wait", ms: 1 }] });
  assert.equal(last.label, "wait 1 ms");
});
