// The one place that changes a program as Pi starts it. Node announces each child, and then calls its own `spawn`.
import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";

/** What Node hands to that method. `args` begins with the program's name. */
export interface Launch {
  file: string;
  args: string[];
  cwd?: string | undefined;
  detached?: boolean;
  stdio?: unknown;
}

/** `start` gets each launch of this process from now on, and returns what `spawn` does. */
export function aroundSpawns(
  start: (launch: Launch, spawn: (launch: Launch) => unknown, child: ChildProcess) => unknown,
): void {
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess & { spawn(launch: Launch): unknown } }).process;
    const spawn = child.spawn.bind(child);
    child.spawn = (launch) => start(launch, spawn, child);
  });
}

/** Quoted only if it must be, since some programs take an editor's name without a shell. */
export function shellWord(word: string): string {
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
