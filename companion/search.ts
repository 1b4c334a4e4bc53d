// Pi's grep is off by default. It is turned on from here because a second --tools would replace the user's.
import { type ExtensionAPI, parseArgs } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { grepTool } from "./grep.ts";

const GREP = "grep";

/** Plain names are a whole selection, and so is an empty list. `+name` and `-name` change the one before. */
function allows(list: readonly string[] | undefined, before: boolean): boolean {
  if (!Array.isArray(list)) {
    return before;
  }
  const change = list.findLast((entry) => entry === `+${GREP}` || entry === `-${GREP}`);
  if (change) {
    return change.startsWith("+");
  }
  const onlyChanges = list.length > 0 && list.every((entry) => /^[+-]/.test(entry));
  return onlyChanges ? before : list.includes(GREP);
}

export function turnOnSearch(pi: ExtensionAPI, bridge: Bridge): void {
  pi.on("session_start", () => {
    const { tools, noTools, noBuiltinTools } = parseArgs(process.argv.slice(2));
    const byDefault = !noTools && !noBuiltinTools && allows(pi.getSettings().defaultTools, true);
    const active = pi.getActiveTools();
    // A tool that --exclude-tools names is never registered, and Pi ignores its name here.
    if (allows(tools, byDefault) && !active.includes(GREP)) {
      pi.setActiveTools([...active, GREP]);
    }
  });
  // By now every other extension has had its turn, and a grep of the user's own stays.
  pi.on("resources_discover", ({ cwd }) => {
    if (!pi.getAllTools().some(({ name, sourceInfo }) => name === GREP && sourceInfo.source === "builtin")) return;
    const active = pi.getActiveTools();
    pi.registerTool(grepTool(bridge, cwd));
    // Registering a tool also turns it on.
    pi.setActiveTools(active);
  });
}
