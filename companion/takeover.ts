// Puts the buffer-aware read, edit and write in place of Pi's.
import { basename } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { editTool, writeTool } from "./edit.ts";
import type { Knowledge } from "./knowledge.ts";
import { readTool } from "./read.ts";

const COSTS = {
  read: "it misses unsaved text",
  edit: "it bypasses buffers and undo",
  write: "it bypasses buffers and undo",
};

/**
 * At load, a second `read` would stop Pi from starting, and in session_start it would displace the user's own.
 * By resources_discover every other extension has had its turn. The result gets the names of those that were taken.
 */
export function takeOverFileTools(pi: ExtensionAPI, bridge: Bridge, knowledge: Knowledge): ReadonlySet<string> {
  const taken = new Set<string>();
  pi.on("resources_discover", ({ cwd }, ctx) => {
    const register = {
      read: () => pi.registerTool(readTool(bridge, cwd, pi.getSettings().images?.autoResize ?? true, knowledge)),
      edit: () => pi.registerTool(editTool(bridge, cwd, knowledge)),
      write: () => pi.registerTool(writeTool(bridge, cwd, knowledge)),
    };
    const costs: string[] = [];
    const active = pi.getActiveTools();
    for (const { name, sourceInfo } of pi.getAllTools()) {
      if (!(name === "read" || name === "edit" || name === "write") || taken.has(name)) continue;
      if (sourceInfo.source === "builtin") {
        register[name]();
        taken.add(name);
      } else if (active.includes(name)) {
        costs.push(`${basename(sourceInfo.path)} replaces ${name}: ${COSTS[name]}`);
      }
    }
    // One notice, since a later one would take an earlier one's place on the screen.
    if (costs.length > 0 && bridge.role === "work") ctx.ui.notify(costs.join("\n"), "warning");
    // Registering a tool also turns it on.
    pi.setActiveTools(active);
  });
  return taken;
}
