import { writeSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.registerCommand("noise", { handler: async () => void writeSync(1, "hello") });
  pi.registerCommand("throw", {
    handler: async () => {
      throw new Error("the command broke");
    },
  });
  pi.registerCommand("quiz", {
    handler: async (_, { ui }) => {
      const answers = [await ui.select("Fruit", ["apple", "pear"]), await ui.confirm("Sure?", "Really")];
      pi.sendUserMessage(`${answers} ${await ui.input("Name")}`);
    },
  });
  pi.on("context", ({ messages }) => ({ messages: [...messages, { role: "user", content: "a note", timestamp: 1 }] }));
}
