// Has the editor run a program in a terminal. In Pi a stand-in takes its place, which ends with the program's status,
// so that the extension can wait for it as it likes, even by blocking Pi.
import childProcess, { type SpawnOptions } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Bridge } from "../bridge.ts";
import { shellWord } from "../spawns.ts";
import { attended } from "../unattended.ts";

/** They describe the editor, or the terminal that it runs in. Neovim's own :terminal leaves them out too. */
const NOT_PASSED_ON = "TERM COLUMNS LINES TERMCAP COLORFGBG COLORTERM VIM VIMRUNTIME".split(" ");

export interface Loan {
  /** A shell command. It must get `status` as its descriptor 3. */
  standIn: string;
  status: number;
  /** Ends the program too, if it still runs. */
  end(): void;
}

export function folderOf(cwd: SpawnOptions["cwd"]): string {
  return cwd instanceof URL ? fileURLToPath(cwd) : resolve(cwd ?? "");
}

/** `captured` are the descriptors that the extension keeps for itself. */
export function lend(bridge: Bridge, command: string[], options: SpawnOptions, captured: number[]): Loan {
  const folder = mkdtempSync(join(tmpdir(), "pivi-terminal-"));
  const status = join(folder, "status");
  const pipes = captured.map((descriptor) => [descriptor, join(folder, String(descriptor))] as const);
  childProcess.execFileSync("mkfifo", [status, ...pipes.map(([, path]) => path)]);
  // While Pi holds this end the stand-in waits, and when Pi has gone it reads the end of its input.
  const held = openSync(status, constants.O_RDWR);
  const read = openSync(status, constants.O_RDONLY);
  const redirections = pipes
    .map(([descriptor, path]) => ` ${descriptor}${descriptor === 0 ? "<" : ">"}${shellWord(path)}`)
    .join("");
  // The shell outlives a Ctrl-C or a hang-up that ends the program, in order to report it.
  const run = `trap : INT QUIT HUP; "$@"${redirections}; echo $? 1<>${shellWord(status)}`;
  const cwd = folderOf(options.cwd);
  const env = attended(options.env ?? process.env);
  for (const name of NOT_PASSED_ON) delete env[name];
  // In a file, since a long message might not leave Pi before it blocks.
  writeFileSync(
    join(folder, "launch"),
    JSON.stringify({ command: ["/bin/sh", "-c", run, "sh", ...command], cwd, env }),
  );
  const over = new AbortController();
  const title = (command[1] === "-c" ? command.slice(2) : command).join(" ").slice(0, 100);
  bridge
    .call("terminal", { folder, title }, { signal: over.signal, timeout: Number.POSITIVE_INFINITY })
    .catch(() => {});
  const relay = ([descriptor, path]: (typeof pipes)[number]) =>
    descriptor === 0
      ? `exec 4<&0; cat <&4 >${shellWord(path)} & feeder=$!; `
      : `cat ${shellWord(path)} >&${descriptor} & `;
  // Opening a pipe releases a relay whose program never started.
  const release = pipes.map(([, path]) => `: <>${shellWord(path)}; `).join("");
  return {
    standIn: `${pipes.map(relay).join("")}read status <&3; ${release}kill $feeder 2>/dev/null; wait; exit \${status:-129}`,
    status: read,
    end() {
      if (over.signal.aborted) return;
      over.abort();
      closeSync(held);
      closeSync(read);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
