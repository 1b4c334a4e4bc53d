import { writeSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.registerCommand("echo", {
    description: "Says it back",
    handler: async (words, { ui }) => ui.notify(words, "warning"),
  });
  pi.registerCommand("throw", {
    handler: async () => {
      throw new Error("the command broke");
    },
  });
  pi.registerCommand("noise", {
    handler: async () => {
      console.log("logged");
      writeSync(1, "written");
    },
  });
  pi.registerCommand("quiz", {
    handler: async (_, { ui }) => {
      const answers = [
        await ui.select("Fruit", ["apple", "pear"]),
        await ui.confirm("Sure?", "Really"),
        await ui.input("Name"),
        await ui.editor("Letter", "Dear"),
      ];
      ui.notify(JSON.stringify(answers));
    },
  });
  pi.registerCommand("show", {
    handler: async (_, { ui }) => {
      ui.setStatus("wind", "calm");
      ui.setWidget("tide", ["low"], { placement: "belowEditor" });
      ui.setWidget("tide", undefined);
      ui.setTitle("Bridge");
      ui.setEditorText("Ahoy");
    },
  });
  pi.registerCommand("goto", { handler: async (id, context) => void (await context.navigateTree(id)) });
  pi.registerCommand("note", {
    handler: async () => {
      pi.appendEntry("private", { seen: true });
      pi.sendMessage({ customType: "memo", content: "for all", display: true });
    },
  });
  pi.registerCommand("grep", { handler: async () => pi.setActiveTools([...pi.getActiveTools(), "grep"]) });
  pi.registerTool({
    name: "ask",
    label: "ask",
    description: "Asks the user",
    parameters: { type: "object", properties: {} },
    execute: async (_id, _arguments, _signal, _update, { ui }) => ({
      content: [{ type: "text", text: String(await ui.confirm("Go on?", "")) }],
      details: {},
    }),
  });
}
