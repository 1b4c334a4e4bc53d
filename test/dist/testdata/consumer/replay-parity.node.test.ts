import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  binaryPath,
  createTextReplayFrame,
  createTuiReplaySession,
  formatReplay,
  type ReplayAction,
  replayTui,
  stripAnsi,
  viewFrame,
  writeReplayArtifacts,
  writeReplaySnapshot,
} from "pivi-e2e";
import create from "./replay-component.ts";

function program(...args: string[]): string {
  return execFileSync(binaryPath("pi-tui-replay"), args, { encoding: "utf8", stdio: "pipe" }).trimEnd();
}

function filesOf(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

const actions: ReplayAction[] = [
  { type: "key", key: "Down" },
  { type: "key", key: "shift+enter", label: "a \x1b[1mbold\x1b]0;title\x07 label" },
  { type: "input", data: "\x1b[A" },
  { type: "resize", columns: 24 },
  { type: "text", text: "later" },
  { type: "wait", ms: 20 },
  { type: "resize", rows: 11 },
];

test("a replay has the frames and the files of pi-tui-replay", async () => {
  writeFileSync("actions.json", JSON.stringify(actions));
  const flags = ["--module", "replay-component.ts", "--actions", "actions.json", "--root", "theirs", "--json"];
  const { frames } = JSON.parse(program(...flags));
  const files = filesOf("theirs/replay-0001");
  const text = (name: string) => readFileSync(join("theirs/replay-0001", name), "utf8");
  assert.match(text("final.txt"), /^left open {7}and wide\n.*the timer fired\n$/s);

  const session = await createTuiReplaySession({ create });
  await Promise.all(actions.map(session.act));
  for (const result of [await replayTui({ create, actions }), session]) {
    assert.equal(JSON.stringify(result.frames), JSON.stringify(frames));
    assert.deepEqual(result.last, frames.at(-1));
    assert.deepEqual(filesOf(await writeReplayArtifacts(result, { rootDir: "our files" })), files);
    assert.equal(formatReplay(result), text("replay.txt"));
    assert.equal(formatReplay(result, { styled: true }), text("replay.ans"));
  }
  assert.deepEqual(readdirSync("our files"), ["replay-0001", "replay-0002"]);
});

test("a snapshot is that of pi-tui-replay", async () => {
  const lines = ["\x1b[4mabove", "a\tb 柿", "<last>"];
  const flags = [...lines.flatMap((line) => ["--text", line]), "--root", "snapshots"];
  const fitted = await writeReplaySnapshot(createTextReplayFrame(lines.join("\n")), { rootDir: "snapshots" });
  assert.deepEqual(filesOf(dirname(fitted)), filesOf(dirname(program(...flags))));

  const frame = createTextReplayFrame(lines, { columns: 4, rows: 2 });
  const clipped = await writeReplaySnapshot(frame, { rootDir: "snapshots", format: "ansi" });
  assert.equal(clipped, "snapshots/replay-0003/final.ans");
  const theirs = program(...flags, "--columns=4", "--rows=2", "--format=ans");
  assert.deepEqual(filesOf(dirname(clipped)), filesOf(dirname(theirs)));
});

test("what is done without the program agrees with it", async () => {
  const lines = ["gone", "\x1b[38:2::1:2:3;1mé\x1b[m柿\x1b[0m", "\x1b\x1b[m[1mx", "\ud83d\x1b[m\ude00", "a\x1b[?1m\tb"];
  for (const rows of [1, 4, 9]) {
    const last = { label: "", columns: 50, rows, renders: 0, lines };
    const folder = await writeReplayArtifacts({ frames: [last] }, { rootDir: "views" });
    assert.equal(`${viewFrame(last).map(stripAnsi).join("\n")}\n`, readFileSync(join(folder, "final.txt"), "utf8"));
  }
});
