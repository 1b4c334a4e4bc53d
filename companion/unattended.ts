// Nobody can type into a command that Pi runs. One that asks for an editor, a pager or a password must end, and say why.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellWord } from "./spawns.ts";

const FOLDER = fileURLToPath(new URL("unattended", import.meta.url));
const EDITOR = shellWord(join(FOLDER, "editor"));

const EDITORS = "EDITOR VISUAL FCEDIT GH_EDITOR HGEDITOR JJ_EDITOR KUBE_EDITOR SUDO_EDITOR SVN_EDITOR SYSTEMD_EDITOR";
const PAGERS = "PAGER GIT_PAGER MANPAGER";
// Through the last three, a command would reach the user's own editor or terminal, and wait there.
const UNSET = "GIT_EDITOR GIT_SEQUENCE_EDITOR NVIM NVIM_LISTEN_ADDRESS GPG_TTY";

// As settings these beat the user's files, yet give way to a command's own `git -c core.editor=true`.
const GIT_SETTINGS = {
  "core.editor": EDITOR,
  "sequence.editor": `sh -c "$(git var GIT_EDITOR)"' "$@"' sh`,
};

type Environment = NodeJS.ProcessEnv;

// Pi loads an extension anew for each session.
const shared = globalThis as { [key: symbol]: { before: Environment; after: Environment } | undefined };
const KEY = Symbol.for("pivi.unattended");

/** For a program that has a terminal after all: each variable that is as it was left here is the user's again. */
export function attended(given: Environment): Environment {
  const { before = {}, after = {} } = shared[KEY] ?? {};
  const env = { ...given };
  for (const name of Object.keys({ ...before, ...after })) {
    if (env[name] === after[name]) env[name] = before[name];
  }
  // An extension has read the editor's name already. unattended/editor then runs the one that these name.
  return { ...env, EDITOR: env.EDITOR || (env.VISUAL ? undefined : "vi") };
}

export function leaveCommandsUnattended(): void {
  const { env } = process;
  if (env.EDITOR === EDITOR) return;
  const before = { ...env };
  for (const name of EDITORS.split(" ")) env[name] = EDITOR;
  for (const name of PAGERS.split(" ")) env[name] = "cat";
  for (const name of UNSET.split(" ")) delete env[name];
  env.GIT_TERMINAL_PROMPT = "0";
  for (const [key, value] of Object.entries(GIT_SETTINGS)) {
    const count = Number(env.GIT_CONFIG_COUNT) || 0;
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count}`] = value;
    env.GIT_CONFIG_COUNT = String(count + 1);
  }
  // For a Neovim that a command starts by name.
  env.XDG_CONFIG_DIRS = `${FOLDER}:${env.XDG_CONFIG_DIRS || "/etc/xdg"}`;
  shared[KEY] = { before, after: { ...env } };
}
