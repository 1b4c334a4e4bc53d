// Concludes a call's changes after its result is stored: those of an aborted call, and of a sub-agent that works on in
// the background. Other processes that outlive their call, such as servers, are left alone: all that the user did in
// those hours would count as theirs.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { onSpawn } from "./spawns.ts";
import type { Watches } from "./watches.ts";

const ENTRY = "pivi-changes";
const STARTS_AGENTS = /agent/i;

/** One that Pi writes to is a server of its own. */
function worksAlone(child: ChildProcess): boolean {
  return child.pid !== undefined && child.exitCode === null && child.signalCode === null && !child.stdin;
}

export function followAfterwards(pi: ExtensionAPI, watches: Watches) {
  const started = new Map<string, { children: ChildProcess[]; stop: () => void }>();
  const working = new Set<string>();
  let caughtUp = Promise.resolve();

  function catchUp(call: string, goesOn: boolean): void {
    caughtUp = caughtUp.then(async () => {
      if (!working.has(call)) return;
      const found = await watches.look(call, goesOn);
      const { summary } = await watches.conclude(call, found);
      // The session may have ended meanwhile.
      const isWatched = goesOn ? working.has(call) : working.delete(call);
      if (isWatched && (found.hasNews || !goesOn)) pi.appendEntry(ENTRY, { ...summary, call });
    });
    // A session's file that cannot be written leaves the call as it was last stored: not covered.
    caughtUp = caughtUp.catch(() => {});
  }

  // What has changed so far is reviewed before each request: once the user's message is stored, and ahead of the note.
  pi.on("context_with_system", async (_event, { signal }) => {
    if (working.size === 0 || signal?.aborted) return;
    for (const call of working) catchUp(call, true);
    // After an abort the review stays open, but holds nothing up.
    await Promise.race([caughtUp, ...(signal ? [once(signal, "abort")] : [])]);
  });
  pi.on("session_shutdown", () => {
    for (const call of working) void watches.look(call, false);
    working.clear();
  });

  return {
    /** For a call that is about to run, or one nested in it. */
    expect(call: string, tool: string): void {
      if (!STARTS_AGENTS.test(tool) || started.has(call)) return;
      const children: ChildProcess[] = [];
      started.set(call, { children, stop: onSpawn((child) => children.push(child)) });
    },
    /** For a call that has just ended. */
    goesOn(call: string): boolean {
      started.get(call)?.stop();
      return started.get(call)?.children.some(worksAlone) ?? false;
    },
    /** For a call whose result is about to be stored. */
    keepWatching(call: string, isUnfinished: boolean): void {
      const children = started.get(call)?.children.filter(worksAlone) ?? [];
      started.delete(call);
      if (!isUnfinished) return;
      working.add(call);
      const exits = children.map((child) => new Promise((resolve) => child.once("exit", resolve)));
      void Promise.all(exits).then(() => catchUp(call, false));
    },
  };
}
