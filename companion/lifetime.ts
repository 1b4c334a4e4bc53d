// Sees to it that nothing outlives a killed editor or a killed Pi.
import { rmdirSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { basename, dirname } from "node:path";
import { aroundSpawns, type Launch } from "./spawns.ts";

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

// The watcher waits for word that the command has ended. If descriptor 3 closes first, Pi is gone.
// It starts before the command, so there is no moment in which Pi could die unwatched.
const WATCH_THEN_RUN = `( (trap '' TERM HUP; read ended <&3 || kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-`;

/** Nothing unless it is a shell command. One that does not write to Pi is a deliberate daemon. */
function watched({ file, args, detached, stdio }: Launch): Launch | undefined {
  if (!detached || args[1] !== "-c" || !Array.isArray(stdio) || stdio.length !== 3 || stdio[1] !== "pipe") return;
  // dash would drop the functions that bash exports. With -p, bash passes them on and reads no startup file.
  const [shell, ...flags] = basename(file) === "bash" ? [file, "-pc"] : ["/bin/sh", "-c"];
  return {
    file: shell,
    args: [shell, ...flags, WATCH_THEN_RUN, shell, file, ...args.slice(1)],
    stdio: [...stdio, "pipe"],
  };
}

/** Pi gives each shell command a process group, and ends those only in an orderly shutdown. */
export function endCommandsWithPi(): void {
  aroundSpawns((launch, spawn, command) => {
    const changes = watched(launch);
    const result = spawn({ ...launch, ...changes });
    const watcher = changes && (command.stdio?.[3] as Socket | undefined);
    watcher?.on("error", () => {}).unref();
    command.once("exit", () => watcher?.end("\n"));
    return result;
  });
}
