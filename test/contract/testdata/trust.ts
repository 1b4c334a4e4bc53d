import { appendFileSync } from "node:fs";
import { type ExtensionAPI, getAgentDir, ProjectTrustStore } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.on("project_trust", async ({ cwd }, { ui }) => {
    const saved = new ProjectTrustStore(getAgentDir()).get(cwd);
    appendFileSync("trust.log", `saved ${saved}, dialog ${await ui.confirm("Trust?", "")}\n`);
    return JSON.parse(process.env.TRUST ?? "");
  });
}
