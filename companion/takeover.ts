// Puts the buffer-aware read, edit and write in place of Pi's.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";
import { editTool, writeTool } from "./edit.ts";
import { readTool } from "./read.ts";

const COSTS = {
  read: "it misses unsaved text",
  edit: "it bypasses buffers and undo",
  write: "it bypasses buffers and undo",
};

/**
 * At load, a second `read` would stop Pi from starting, and in session_start it would displace the user's own.
 * By resources_discover every other extension has had its turn.
 */
export function takeOverFileTools(pi: ExtensionAPI, bridge: Bridge): void {
  const seen = new Set<string>();
  const taken = new Set<string>();
  pi.on("resources_discover", ({ cwd }, ctx) => {
    const register = {
      read: () => pi.registerTool(readTool(bridge, cwd, pi.getSettings().images?.autoResize ?? true, seen)),
      edit: () => pi.registerTool(editTool(bridge, cwd)),
      write: () => pi.registerTool(writeTool(bridge, cwd, seen)),
    };
    const active = pi.getActiveTools();
    for (const { name, sourceInfo } of pi.getAllTools()) {
      if (!(name === "read" || name === "edit" || name === "write") || taken.has(name)) continue;
      if (sourceInfo.source === "builtin") {
        register[name]();
        taken.add(name);
      } else if (bridge.role === "work") {
        ctx.ui.notify(`an extension replaces ${name}: ${COSTS[name]}`, "warning");
      }
    }
    // Registering a tool also turns it on.
    pi.setActiveTools(active);
  });
}
