import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";

export default function kiln(pi: ExtensionAPI): void {
  pi.registerFlag("glaze", { type: "string" });
  pi.registerCommand("fire", {
    async handler(_, { ui }) {
      const heat = await ui.select("How hot?", ["Low", "High"]);
      const name = await ui.input("Name the pot");
      ui.setStatus("kiln", `${name} at ${heat}`);
      ui.setWidget("kiln", ["Firing"]);
      pi.appendEntry("pot", { name });
      ui.notify(JSON.stringify([pi.getFlag("glaze"), process.env.CLAY]), "warning");
    },
  });
  pi.registerCommand("misbehave", {
    async handler() {
      spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true, stdio: "ignore" }).unref();
      writeFileSync(`${getAgentDir()}/settings.json`, '{"theme": "light"}');
      console.error("the kiln is too hot");
      throw new Error("the kiln cracked");
    },
  });
}
