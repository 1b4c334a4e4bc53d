import assert from "node:assert/strict";
import { test } from "node:test";
import { startSandbox } from "pivi-e2e";

const timeout = 60_000;
const odd = 'a "b" \\n \\" \'c\' $HOME {string} """\r\n\tline\u2028é😀 \r';

test("any text arrives exactly, and every value can be read", async (t) => {
  const { model, pi, tool, file, dialog, step } = await startSandbox(t, {
    extension: "./kiln.ts",
    files: { "in.txt": odd },
    flags: ["--glaze", odd],
    env: { CLAY: odd },
    settings: { defaultThinkingLevel: "off" },
    timeout,
  });
  // They run in order with no await.
  model.calls("write", { path: "out.txt", content: odd });
  model.alsoCalls("read", { path: "missing.txt" });
  model.replies(odd, { whenSent: "Go" });
  await pi.prompt(`Go ${odd}!`);
  await tool("read").failedWith("ENOENT");
  assert.deepEqual([await file("in.txt").read(), await file("out.txt").read()], [odd, odd]);
  assert.deepEqual(
    (await tool("write").results()).map(({ tool, failed }) => [tool, failed]),
    [["write", false]],
  );
  const [first, second] = await model.requests();
  assert.equal(first?.prompt, `Go ${odd}!`);
  assert.ok(first.tools.includes("write"));
  assert.deepEqual(
    second?.messages.map(({ role }) => role),
    ["user", "assistant", "toolResult", "toolResult"],
  );

  assert.equal(await dialog.current(), undefined);
  await pi.prompt("/fire");
  assert.deepEqual(await dialog.current(), { title: "How hot?", items: ["Low", "High"] });
  await dialog.choose("High");
  await dialog.answer("Name", "Jug");
  assert.deepEqual(await pi.notices(), [{ level: "warning", text: JSON.stringify([odd, odd]) }]);
  const state = await pi.state();
  assert.deepEqual([state.statuses, state.widgets, state.model], [["Jug at High"], ["Firing"], "scripted/one"]);
  assert.deepEqual(state.entries.at(-1), { type: "pot", data: { name: "Jug" } });
  assert.deepEqual(state.messages.at(-1), { type: "assistant", text: odd });
  assert.ok(state.commands.includes("fire"));
  await step("Pi notified {string} {int} time(s)", "$HOME", 1);
});

test("drives Pi's terminal, under fake timers", async (t) => {
  t.mock.timers.enable();
  const { model, pi, screen, keys, step } = await startSandbox(t, { mode: "terminal", timeout });
  await step("Pi has the extension {string}", "kiln.ts");
  await screen.resize(60, 30);
  await model.holds("Half");
  await model.replies("Half of it");
  await keys.type("Begin");
  await keys.press("<CR>");
  await screen.shows("Half");
  await pi.abort();
  await screen.doesNotShow("Half of it");
  await pi.prompt("/fire");
  assert.match(await screen.text(), /How hot\?.*Low/s);
  await keys.press("<Esc><Esc>");
});

test("refuses what the types refuse", (t) => {
  // @ts-expect-error
  assert.throws(() => startSandbox({ extension: "kiln.ts" }), /takes the context of one test first/);
  // @ts-expect-error
  assert.throws(() => startSandbox(t, { extensions: "kiln.ts" }), /no option "extensions"; it has .*extension,/);
  // @ts-expect-error
  assert.throws(() => startSandbox(t, { mode: "tui" }), /no mode "tui"; it has rpc, terminal, pivi/);
});

test("refuses a sandbox or a step after the end of its test", async (t) => {
  let late = async () => {};
  await t.test("inner", async (inner) => {
    const { step } = await startSandbox(inner);
    await step("Pi is settled");
    late = async () => {
      assert.throws(() => startSandbox(inner), /after its test had ended/);
      await assert.rejects(step("Pi is settled"), /after its test had ended/);
    };
  });
  await late();
});
