// In RPC mode Pi skips an untrusted project's resources without a word, and ctx.ui cannot ask yet.
import {
  type ExtensionAPI,
  getAgentDir,
  type ProjectTrustEventResult,
  ProjectTrustStore,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

/** Pi raises the event before it looks at what the user has decided already. */
function isDecided(cwd: string): boolean {
  const agentDir = getAgentDir();
  const settings = SettingsManager.create(cwd, agentDir, { projectTrusted: false });
  return new ProjectTrustStore(agentDir).get(cwd) !== null || settings.getDefaultProjectTrust() !== "ask";
}

export function askForTrust(pi: ExtensionAPI, bridge: Bridge): void {
  pi.on("project_trust", ({ cwd }) =>
    bridge.role === "help" || isDecided(cwd)
      ? { trusted: "undecided" }
      : bridge.call<ProjectTrustEventResult>("trust", { cwd }, { timeout: Number.POSITIVE_INFINITY }),
  );
}
