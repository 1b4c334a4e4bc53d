// The pipe to `pivi-e2e serve`. cmd/pivi-e2e/internal/serve/protocol.go has the same shapes.
// It uses no timer, so a test may fake those.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";

export interface Step {
  phrase: string;
  arguments: readonly unknown[];
  line: number;
}

export type Request =
  | { begin: { name: string; file: string; line: number; identity: string; steps: Step[] } }
  | { step: Step }
  | { end: { failure?: string; line?: number } };

export interface Answer {
  value?: unknown;
  /** The program has gone. Every later request gets this same answer. */
  ended?: boolean;
  problems?: string;
}

export type Ask = (request: Request) => Promise<Answer>;

export function connect(program: string, flags: string[]): Ask {
  const child = spawn(program, ["serve", ...flags]);
  const handles = [child, ...(child.stdio.slice(0, 3) as Socket[])];
  const waiting: ((answer: Answer) => void)[] = [];
  let last: Answer | undefined;
  let gone: Answer | undefined;
  let log = "";

  // An exit is told of below, whatever became of a write.
  child.stdin.on("error", () => {});
  child.on("error", (error) => {
    log += error.message;
  });
  // Progress shows at once. A complaint is kept, since it may become the test's error.
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (log || line.startsWith("pivi-e2e: ")) log += `${line}\n`;
    else process.stderr.write(`${line}\n`);
  });
  createInterface({ input: child.stdout }).on("line", (line) => {
    const answer: Answer = JSON.parse(line);
    if (answer.ended) last = answer;
    else waiting.shift()?.(answer);
    // A sandbox that nobody waits for must not keep the runner alive. It is taken down when this process ends.
    if (waiting.length === 0) for (const handle of handles) handle.unref();
  });
  child.on("close", (code, signal) => {
    if (last && log) process.stderr.write(log);
    gone = last ?? { ended: true, problems: log.trim() || `pivi-e2e ended with ${signal ?? `exit code ${code}`}` };
    for (const resolve of waiting.splice(0)) resolve(gone);
  });

  return (request) => {
    if (gone) return Promise.resolve(gone);
    for (const handle of handles) handle.ref();
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return new Promise((resolve) => waiting.push(resolve));
  };
}
