// Pi's input and output are the RPC stream, so no child may inherit them. One that wants to be typed into gets a
// terminal in the editor. Any other reads nothing, and prints to Pi's log.
import childProcess, { type ChildProcess, type SpawnOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { delimiter, resolve } from "node:path";
import type { Bridge } from "../bridge.ts";
import { folderOf, type Loan, lend } from "./loan.ts";
import { isVacant } from "./vacancy.ts";

const STARTERS = ["spawn", "spawnSync", "execSync", "execFileSync", "fork"] as const;
const LOG = 2;
const KEY = Symbol.for("pivi.terminals");

type Options = SpawnOptions & { silent?: boolean; input?: unknown };
type Start = (file: string, ...rest: unknown[]) => unknown;

/** Which of Pi's own descriptors an entry of `stdio` stands for. */
function inherited(entry: unknown, index: number): number | undefined {
  const descriptor = entry === "inherit" ? index : typeof entry === "number" ? entry : (entry as { fd?: unknown })?.fd;
  return typeof descriptor === "number" && descriptor <= LOG ? descriptor : undefined;
}

function stdioOf(name: string, { stdio, silent }: Options): unknown[] {
  if (Array.isArray(stdio)) return stdio;
  const each = stdio ?? (name === "fork" && !silent ? "inherit" : "pipe");
  return name === "fork" ? [each, each, each, "ipc"] : [each, each, each];
}

function exists(program: string, { cwd = "", env = process.env }: Options): boolean {
  const folders = program.includes("/") ? [""] : (env.PATH ?? "/usr/bin:/bin").split(delimiter);
  return folders.some((folder) => existsSync(resolve(folderOf(cwd), folder, program)));
}

function guard(name: string, original: Start, bridge: Bridge): Start {
  return (file, ...rest) => {
    const args = Array.isArray(rest[0]) ? (rest[0] as string[]) : [];
    const options = (rest.find((each) => typeof each === "object" && each && !Array.isArray(each)) ?? {}) as Options;
    const stdio = stdioOf(name, options);
    const own = stdio.map(inherited);
    // A picker may read a list and print a choice, and still be typed into, through /dev/tty.
    const typedInto = own[0] === 0 || (isVacant() && own.some((descriptor) => descriptor !== undefined));
    if (!typedInto && !own.includes(0) && !own.includes(1)) return original(file, ...rest);
    const start = (program: string, words: string[], changes: object) =>
      original(program, ...(name === "execSync" ? [] : [words]), { ...options, ...changes });
    const apart = stdio.map((entry, index) => (own[index] === undefined ? entry : own[index] === 0 ? "ignore" : LOG));
    const movable = bridge.role === "work" && !options.detached && stdio.length <= 3;
    const shell = name === "execSync" ? (options.shell ?? true) : options.shell;
    const command = shell ? [shell === true ? "/bin/sh" : shell, "-c", [file, ...args].join(" ")] : [file, ...args];
    const captured = [0, 1, 2].filter(
      (index) => own[index] === undefined || (index === 0 && options.input !== undefined),
    );
    // Node itself is to say that a program is missing.
    if (!(typedInto && movable && exists(command[0] ?? "", options))) return start(file, args, { stdio: apart });
    if (name !== "spawn" && !bridge.flushed) {
      throw new Error(`The editor is busy, so ${file} got no terminal. Try again.`);
    }
    const loan = lend(bridge, command, options, captured);
    const changes = {
      stdio: [apart[0], apart[1], apart[2], loan.status],
      shell: name === "execSync" ? "/bin/sh" : false,
    };
    return endWith(loan, name === "spawn", () =>
      name === "execSync" ? start(loan.standIn, [], changes) : start("/bin/sh", ["-c", loan.standIn], changes),
    );
  };
}

function endWith(loan: Loan, goesOn: boolean, start: () => unknown): unknown {
  let child: unknown;
  try {
    child = start();
    return child;
  } finally {
    if (goesOn && child) (child as ChildProcess).once("exit", loan.end).once("error", loan.end);
    else loan.end();
  }
}

export function lendTerminals(bridge: Bridge): void {
  // Pi loads an extension anew for each session.
  if (KEY in childProcess) return;
  const guarded = STARTERS.map((name) => [name, guard(name, childProcess[name] as Start, bridge)]);
  Object.assign(childProcess, Object.fromEntries(guarded), { [KEY]: true });
  syncBuiltinESMExports();
}
