import { fileURLToPath } from "node:url";
import type { Spoken } from "./session.ts";

/** A relative path is tried beside the test's file, and then from the current folder. */
export type Fixture = string | URL;

type Several<T> = T | readonly T[];

export interface SandboxOptions {
  /** An extension's file or folder, for every Pi to load. A folder's missing dependencies are installed. */
  extension?: Several<Fixture> | undefined;
  /** An npm package such as `pi-tools@1.2.0`, or a .tgz file from `npm pack`. */
  package?: Several<Fixture> | undefined;
  /** An extension among the examples in Pi's package, such as `todo`. */
  example?: Several<string> | undefined;
  /** A folder that the project starts as a copy of. */
  project?: Fixture | undefined;
  /** The exact text of files, by their path in the project. `~/` is the sandbox's home. */
  files?: Readonly<Record<string, string>> | undefined;
  /** Pi's global settings.json. */
  settings?: object | undefined;
  /** Pi's flags, a word each. */
  flags?: readonly string[] | undefined;
  /** Variables for every program. Of the test's own, only `PATH` gets in. */
  env?: Readonly<Record<string, string>> | undefined;
  /** Where Pi runs. The default is `rpc`, which has no screen and no keys. */
  mode?: "rpc" | "terminal" | "pivi" | undefined;
  /** A version, `latest`, `oldest`, or a path from the current folder. The default is `PIVI_E2E_PI`, or else the pinned Pi. */
  pi?: string | undefined;
  /** Each wait's deadline in milliseconds, 10,000 by default. The whole sandbox gets twelve times that. */
  timeout?: number | undefined;
  /** A Neovim plugin's folder, from the current folder. The default is the current folder, if it is one. */
  plugin?: Several<string | URL> | undefined;
  /** Neovim's init file, from the current folder. */
  init?: string | URL | undefined;
  /** Puts lua-language-server on the sandbox's `PATH`. */
  languageServer?: boolean | undefined;
  /** The reports go below `tests` in this folder, which is `.pivi-e2e` by default. */
  out?: string | URL | undefined;
  /** Copies a failed sandbox beside its reports. */
  keep?: boolean | undefined;
  /** Writes the screen's snapshots instead of comparing them. */
  updateSnapshots?: boolean | undefined;
}

const list = <T>(value: Several<T>): T[] => [value].flat() as T[];
const path = (name: string | URL) => (name instanceof URL ? fileURLToPath(name) : name);
const shellWord = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

const places: Record<string, Spoken[]> = {
  rpc: [],
  terminal: [["Pi runs in its terminal"]],
  pivi: [["Pi runs in pivi"]],
};

/** Each option becomes flags of the program or first steps, in this order. */
const meanings: {
  [Name in keyof SandboxOptions]-?: (value: NonNullable<SandboxOptions[Name]>) => (string | Spoken)[];
} = {
  project: (folder) => [["the project is a copy of {string}", path(folder)]],
  files: (files) => Object.entries(files).map(([name, text]) => ["a file {string} containing exactly:", name, text]),
  settings: (settings) => [["Pi has the settings:", JSON.stringify(settings, null, 2)]],
  env: (env) =>
    Object.entries(env).map(([name, text]) => ["the environment variable {string} is {string}", name, text]),
  flags: (flags) => (flags.length > 0 ? [["Pi has the flags {string}", flags.map(shellWord).join(" ")]] : []),
  extension: (names) => list(names).map((name) => ["Pi has the extension {string}", path(name)]),
  package: (names) => list(names).map((name) => ["Pi has the package {string}", path(name)]),
  example: (names) => list(names).map((name) => ["Pi has its example extension {string}", name]),
  languageServer: (wanted) => (wanted ? [["lua-language-server is installed"]] : []),
  mode: (mode) => entryOf(places, "mode", mode),
  pi: (pi) => [`--pi=${pi}`],
  timeout: (milliseconds) => [`--timeout=${milliseconds}ms`],
  plugin: (folders) => list(folders).map((folder) => `--plugin=${path(folder)}`),
  init: (file) => [`--init=${path(file)}`],
  out: (folder) => [`--out=${path(folder)}`],
  keep: (wanted) => [`--keep=${wanted}`],
  updateSnapshots: (wanted) => [`--update-snapshots=${wanted}`],
};

function entryOf<T>(table: Record<string, T>, kind: string, name: string): T {
  if (Object.hasOwn(table, name)) return table[name] as T;
  throw new TypeError(`startSandbox has no ${kind} ${JSON.stringify(name)}; it has ${Object.keys(table).join(", ")}`);
}

export function translate(options: SandboxOptions): { flags: string[]; steps: Spoken[] } {
  for (const name of Object.keys(options)) entryOf<unknown>(meanings, "option", name);
  const all = Object.entries(meanings).flatMap(([name, meaning]) => {
    const value = options[name as keyof SandboxOptions];
    return value === undefined ? [] : meaning(value as never);
  });
  return {
    flags: all.filter((each) => typeof each === "string"),
    steps: all.filter((each) => typeof each !== "string"),
  };
}
