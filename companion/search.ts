// Pi's grep is off by default. It is turned on from here because a second --tools would replace the user's.
import { type ExtensionAPI, parseArgs } from "@earendil-works/pi-coding-agent";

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

export function turnOnSearch(pi: ExtensionAPI): void {
  pi.on("session_start", () => {
    const { tools, noTools, noBuiltinTools } = parseArgs(process.argv.slice(2));
    const byDefault = !noTools && !noBuiltinTools && allows(pi.getSettings().defaultTools, true);
    const active = pi.getActiveTools();
    // A tool that --exclude-tools names is never registered, and Pi ignores its name here.
    if (allows(tools, byDefault) && !active.includes(GREP)) {
      pi.setActiveTools([...active, GREP]);
    }
  });
}
