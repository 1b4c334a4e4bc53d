// The one place that changes a program as Pi starts it. Node announces each child, and then calls its own `spawn`.
import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";

/** What Node hands to that method. `args` begins with the program's name. */
export interface Launch {
  file: string;
  args: string[];
  cwd?: string | undefined;
  detached?: boolean;
  stdio?: unknown;
}

/** `listener` gets each child of this process before it starts, until the result is called. */
export function onSpawn(listener: (child: ChildProcess) => void): () => void {
  const announced = (message: unknown) => listener((message as { process: ChildProcess }).process);
  subscribe("child_process", announced);
  return () => unsubscribe("child_process", announced);
}

/** `start` gets each launch of this process from now on, and returns what `spawn` does. */
export function aroundSpawns(
  start: (launch: Launch, spawn: (launch: Launch) => unknown, child: ChildProcess) => unknown,
): void {
  onSpawn((announced) => {
    const child = announced as ChildProcess & { spawn(launch: Launch): unknown };
    const spawn = child.spawn.bind(child);
    child.spawn = (launch) => start(launch, spawn, child);
  });
}

/** Quoted only if it must be, since some programs take an editor's name without a shell. */
export function shellWord(word: string): string {
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
