import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { binaryPath, type Program } from "./binary.ts";

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Runs a program with this process's arguments and streams, and ends as it does, but never before it. */
export async function launch(program: Program, codeIfItCannotStart: number): Promise<void> {
  try {
    const [code, signal] = await run(binaryPath(program));
    if (signal === null) {
      process.exitCode = code;
      return;
    }
    // The code is for a signal that Node ignores, such as SIGPIPE.
    process.exitCode = 128 + constants.signals[signal];
    process.kill(process.pid, signal);
  } catch (error) {
    console.error(`${program}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = codeIfItCannotStart;
  }
}

type Ending = [code: number, signal: null] | [code: null, signal: NodeJS.Signals];

async function run(binary: string): Promise<Ending> {
  // Ctrl-C thus reaches the program twice, which takes it as once.
  const passOn = (signal: NodeJS.Signals) => child.kill(signal);
  for (const signal of PASSED_ON) process.on(signal, passOn);
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  try {
    return (await once(child, "exit")) as Ending;
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}
