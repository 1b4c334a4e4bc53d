// In RPC mode Pi settles a project's trust with no dialogs, and skips the project's resources without a word.
// It hands one context to every project_trust handler and then to its own question. That is no documented
// interface, and only this file relies on it: it gives that context the editor's dialogs, and decides nothing.
import {
  type ExtensionAPI,
  getAgentDir,
  type ProjectTrustContext,
  ProjectTrustStore,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

interface Answer {
  value?: string;
  confirmed?: boolean;
}

function isDecided(cwd: string): boolean {
  const agentDir = getAgentDir();
  const settings = SettingsManager.create(cwd, agentDir, { projectTrusted: false });
  return new ProjectTrustStore(agentDir).get(cwd) !== null || settings.getDefaultProjectTrust() !== "ask";
}

function dialogs(ask: (request: object) => Promise<Answer>): ProjectTrustContext["ui"] {
  return {
    select: async (title, options) => (await ask({ method: "select", title, options })).value,
    confirm: async (title, message) => (await ask({ method: "confirm", title, message })).confirmed === true,
    input: async (title, placeholder) => (await ask({ method: "input", title, placeholder })).value,
    notify: (message, notifyType) => void ask({ method: "notify", message, notifyType }),
  };
}

export function lendDialogsForTrust(pi: ExtensionAPI, bridge: Bridge): void {
  let unexplained = false;
  pi.on("project_trust", ({ cwd }, ctx) => {
    unexplained = !isDecided(cwd);
    ctx.hasUI = true;
    ctx.ui = dialogs((request) => {
      unexplained = false;
      // An editor that has gone has cancelled.
      return bridge.call<Answer>("trust", { cwd, request }, { timeout: Number.POSITIVE_INFINITY }).catch(() => ({}));
    });
    return { trusted: "undecided" };
  });
  pi.on("session_start", (_event, ctx) => {
    if (unexplained && !ctx.isProjectTrusted()) {
      ctx.ui.notify("project not trusted: an extension says so, or Pi could not ask", "warning");
    }
    unexplained = false;
  });
}
