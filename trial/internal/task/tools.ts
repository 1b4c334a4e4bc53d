// The trial's three tools. They work in Pi's current folder, within the limits that PI_TRIAL_LIMITS holds.
import { spawn } from "node:child_process";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";

const SOURCE = "total.mjs";
const TESTS = "total.test.mjs";

interface Limits {
  toolCalls: number;
  testRuns: number;
  sourceUnits: number;
  outputKiB: number;
  testMs: number;
}

const result = (text: string) => ({ content: [{ type: "text" as const, text }], details: {} });

function replaceOnce(source: string, oldText: string, newText: string): string {
  if (oldText === "") throw new Error("oldText is empty. Nothing was changed.");
  const at = source.indexOf(oldText);
  if (at < 0) throw new Error(`That text does not occur in ${SOURCE}. Nothing was changed.`);
  if (source.includes(oldText, at + 1)) {
    throw new Error(`That text occurs more than once in ${SOURCE}. Nothing was changed.`);
  }
  return source.slice(0, at) + newText + source.slice(at + oldText.length);
}

/** Settles only once the process is gone, so that nothing runs when Pi reports the tool's end. */
function runTests(folder: string, limits: Limits, signal: AbortSignal | undefined): Promise<string> {
  const cwd = realpathSync(folder);
  const child = spawn(
    process.env.PI_TRIAL_NODE ?? process.execPath,
    ["--permission", `--allow-fs-read=${cwd}`, TESTS],
    {
      cwd,
      env: { NO_COLOR: "1" },
      stdio: ["ignore", "pipe", "pipe"],
    },
  );
  let stopped: string | undefined;
  const stop = (reason: string) => {
    stopped ??= reason;
    child.kill("SIGKILL");
  };
  const chunks: Buffer[] = [];
  let room = limits.outputKiB * 1024;
  const keep = (chunk: Buffer) => {
    if (room > 0) chunks.push(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) stop(`Limit reached: ${limits.outputKiB} KiB of output a test run.`);
  };
  child.stdout.on("data", keep);
  child.stderr.on("data", keep);
  child.on("error", (error) => stop(`The tests could not run: ${error.message}`));
  const timer = setTimeout(stop, limits.testMs, `Limit reached: ${limits.testMs / 1000} s a test run.`);
  const cancel = () => stop("The test run was cancelled.");
  signal?.addEventListener("abort", cancel);
  return new Promise((resolve, reject) => {
    child.on("close", (code, killedBy) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      const output = Buffer.concat(chunks).toString().trimEnd();
      const endingIn = (line: string) => (output ? `${output}\n${line}` : line);
      if (code === null) stopped ??= `The test run was ended by ${killedBy}.`;
      if (stopped) reject(new Error(endingIn(stopped)));
      else resolve(endingIn(`exit ${code}`));
    });
  });
}

export default function (pi: ExtensionAPI): void {
  if (!process.env.PI_TRIAL_LIMITS) throw new Error("The trial's tools need PI_TRIAL_LIMITS.");
  const limits = JSON.parse(process.env.PI_TRIAL_LIMITS) as Limits;
  let calls = 0;
  let runs = 0;
  // Counted here, so that a call of an unknown tool, or with bad arguments, counts too.
  pi.on("tool_execution_start", () => void calls++);
  const admit = (signal: AbortSignal | undefined) => {
    signal?.throwIfAborted();
    if (calls > limits.toolCalls) throw new Error(`Limit reached: ${limits.toolCalls} tool calls a trial.`);
  };
  // Keeping a provider's cache warm would spend allowance while no prompt runs.
  pi.on("cache_warming_decision", () => ({ action: "stop" }));

  pi.registerTool({
    name: "read_coding_file",
    label: "Read",
    description: `Read ${SOURCE} or ${TESTS}.`,
    parameters: Type.Object({ path: Type.String({ description: `Exactly "${SOURCE}" or "${TESTS}"` }) }),
    executionMode: "sequential",
    async execute(_id, { path }, signal, _onUpdate, { cwd }) {
      admit(signal);
      if (path !== SOURCE && path !== TESTS) throw new Error(`Only ${SOURCE} and ${TESTS} can be read, by exact name.`);
      return result(readFileSync(join(cwd, path), "utf8"));
    },
  });

  pi.registerTool({
    name: "replace_coding_text",
    label: "Replace",
    description: `Replace text that occurs exactly once in ${SOURCE}. No other file can be changed.`,
    parameters: Type.Object({
      path: Type.String({ description: `Exactly "${SOURCE}"` }),
      oldText: Type.String(),
      newText: Type.String(),
    }),
    executionMode: "sequential",
    async execute(_id, { path, oldText, newText }, signal, _onUpdate, { cwd }) {
      admit(signal);
      if (path !== SOURCE) throw new Error(`Only ${SOURCE} can be changed, by exact name.`);
      const edited = replaceOnce(readFileSync(join(cwd, SOURCE), "utf8"), oldText, newText);
      if (edited.length > limits.sourceUnits) {
        throw new Error(`Limit reached: ${limits.sourceUnits} UTF-16 units of source. Nothing was changed.`);
      }
      writeFileSync(join(cwd, SOURCE), edited);
      return result(`Replaced in ${SOURCE}.`);
    },
  });

  pi.registerTool({
    name: "run_coding_tests",
    label: "Test",
    description: `Run ${TESTS} with Node. Returns the output, then the exit code.`,
    parameters: Type.Object({}),
    executionMode: "sequential",
    async execute(_id, _parameters, signal, _onUpdate, { cwd }) {
      admit(signal);
      if (++runs > limits.testRuns) throw new Error(`Limit reached: ${limits.testRuns} test runs a trial.`);
      return result(await runTests(cwd, limits, signal));
    },
  });
}
