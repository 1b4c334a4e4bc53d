// Every Node in a sandbox runs this first, from the sandbox's bin folder. It sends a Pi that was started by its
// own path, as a subagent is, through the sandbox's pi command, so that it too has the scripted model alone.
// It also starts the network guard, which is in harness/network.
const { appendFileSync, existsSync, readFileSync, realpathSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { isMainThread } = require("node:worker_threads");

const ENTRY = /^(.*?)\/dist\/(?:bundle\/)?(cli|rpc-entry)\.js$/;
const STDERR_KEPT = 2000;

/** @returns {string[] | undefined} The arguments of this process as `pi` takes them, if it is a Pi. */
function piArguments() {
  const [, script = "", ...args] = process.argv;
  const [, folder, entry] = (isMainThread && existsSync(script) && ENTRY.exec(realpathSync(script))) || [];
  const manifest = `${folder}/package.json`;
  if (!folder || !existsSync(manifest) || !/"name":\s*"[^"]*\/pi-coding-agent"/.test(readFileSync(manifest, "utf8"))) {
    return undefined;
  }
  return entry === "cli" ? args : ["--mode", "rpc", ...args];
}

const args = piArguments();
if (args && !process.env.PIVI_E2E_SHIMMED) {
  const pi = join(__dirname, "pi");
  // Every Node that Pi supports has execve.
  /** @type {NonNullable<typeof process.execve>} */ (process.execve)(pi, [pi, ...args]);
}

const network = join(dirname(__dirname), "network");
// Under --permission the guard could neither be read nor ask.
if (!process.permission) require(join(network, "node", "guard.cjs"))(network, __filename);

if (args) {
  delete process.env.PIVI_E2E_SHIMMED;
  // That command loads this file even into a child that is given an environment of its own.
  process.execPath = process.argv[0] = join(__dirname, "node");
  // Node's flags are the harness's own, and a Worker would refuse them.
  process.execArgv.length = 0;
  // Only in RPC mode does the harness see Pi's stderr pass.
  let text = "";
  process.stderr.write = new Proxy(process.stderr.write, {
    apply(write, stream, chunkAndRest) {
      text = `${text}${chunkAndRest[0]}`.slice(-STDERR_KEPT);
      return Reflect.apply(write, stream, chunkAndRest);
    },
  });
  // monitor.ts tells of the exit too, but Pi can end before it loads an extension.
  process.on("exit", (code) => {
    const entry = { kind: "exit", pid: process.pid, at: Date.now(), code, text };
    appendFileSync(join(dirname(__dirname), "monitor.log"), `${JSON.stringify(entry)}\n`);
  });
}
