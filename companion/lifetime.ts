// Sees to it that nothing outlives a killed editor or a killed Pi.
import { type ChildProcess, spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { rmdirSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname } from "node:path";

// As long as the editor itself gives a child to shut down.
const SHUTDOWN_MS = 3000;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Does what an editor that was killed could not: ends a Pi that lingers, and removes the socket. */
export function endWithEditor(editor: number, connection: Socket, path: string): void {
  const parent = process.ppid;
  // It may linger as a zombie, but is then no parent.
  const editorIsGone = () => !isAlive(editor) || (parent === editor && process.ppid !== parent);
  connection.once("close", () => setTimeout(() => editorIsGone() && process.exit(1), SHUTDOWN_MS).unref());
  process.once("exit", () => {
    if (!editorIsGone()) return;
    try {
      rmSync(path, { force: true });
      rmdirSync(dirname(path));
    } catch {
      // Another child of the same editor was first.
    }
  });
}

/** A shell waits for word that the command has ended. If its input closes first, Pi is gone. */
function watchOver(command: ChildProcess): void {
  // What does not write to Pi is a deliberate daemon.
  if (!command.pid || !command.stdout || !isAlive(-command.pid)) return;
  const watcher = spawn("/bin/sh", ["-c", `read ended || kill -s KILL -- -${command.pid}`], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {}).unref();
  watcher.stdin?.on("error", () => {});
  command.once("exit", () => watcher.stdin?.end("\n"));
}

/** Pi gives each shell command a process group, and ends those only in an orderly shutdown. */
export function endCommandsWithPi(): void {
  subscribe("child_process", (message) => {
    const command = (message as { process: ChildProcess }).process;
    command.once("spawn", () => watchOver(command));
  });
}
