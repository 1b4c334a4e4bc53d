// For each request on standard input, prints the ids of the branch that Pi's own SessionManager picks.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const { SessionManager } = await import(pathToFileURL(`${process.argv[2]}/dist/core/session-manager.js`).href);

for await (const line of createInterface({ input: process.stdin })) {
  const { path, leaf } = JSON.parse(line);
  const manager = SessionManager.open(path);
  if (leaf) {
    manager.branch(leaf);
  }
  console.log(JSON.stringify(manager.getBranch().map((entry) => entry.id)));
}
