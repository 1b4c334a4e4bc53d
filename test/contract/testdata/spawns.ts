// Reports how Pi's grep starts ripgrep, as the companion's hook sees it.
import {
  createGrepToolDefinition,
  type ExtensionAPI,
  type ExtensionToolContext,
} from "@earendil-works/pi-coding-agent";
import { aroundSpawns } from "../../../companion/spawns.ts";

export default function spawns(pi: ExtensionAPI): void {
  pi.registerCommand("spawns", {
    handler: async (_, ctx) => {
      aroundSpawns((launch, spawn) => {
        if (launch.args.includes("--json")) ctx.ui.notify(`${launch.args.slice(-3).join(" ")} in ${launch.cwd}`);
        return spawn(launch);
      });
      const input = { pattern: "word" };
      await createGrepToolDefinition(ctx.cwd).execute("", input, undefined, undefined, ctx as ExtensionToolContext);
    },
  });
}
