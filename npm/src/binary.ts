import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export type Program = "pivi-e2e" | "pi-tui-replay";

interface Manifest {
  version: string;
  optionalDependencies: Record<string, string>;
}

const require = createRequire(import.meta.url);

/** The path of a Go program, in this platform's package. If there is none, the error says what to install. */
export function binaryPath(program: Program = "pivi-e2e"): string {
  const { version, optionalDependencies }: Manifest = require("../package.json");
  const platform = `${process.platform}-${process.arch}`;
  const name = `pivi-e2e-${platform}`;
  if (!(name in optionalDependencies)) {
    const advice = process.platform === "win32" ? "use WSL" : "build it from its source, with Go";
    throw new Error(`there is no binary for ${platform}, only for Linux and macOS on x64 and arm64: ${advice}`);
  }
  const advice = "run `npm install --include=optional --save-optional DIST/*.tgz`, where DIST holds the tarballs";
  let manifest: string;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch (cause) {
    throw new Error(`the package ${name}, which holds the binary, is missing: ${advice}`, { cause });
  }
  const found: Manifest = require(manifest);
  if (found.version !== version) {
    throw new Error(`the package ${name} has version ${found.version}, but pivi-e2e has ${version}: ${advice}`);
  }
  return join(dirname(manifest), "bin", program);
}
