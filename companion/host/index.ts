// Gives extensions the interface of Pi's terminal, though Pi runs in RPC mode. docs/dev/plugin.md says how.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "../bridge.ts";
import { Host } from "./host.ts";
import { messageOf } from "./parts.ts";
import { aroundBinding } from "./pi_insides.ts";
import type { Look } from "./screen.ts";

interface Hosting {
  host?: Host;
  /** Why there is none. */
  problem?: string | undefined;
  told?: boolean;
}

// An editor that is only busy must not cost the session its components.
const NO_LIMIT = { timeout: Number.POSITIVE_INFINITY };

// Pi loads an extension anew for each session, and the first load's classes serve them all.
const shared = globalThis as { [key: symbol]: Hosting | undefined };
const KEY = Symbol.for("pivi.host");

function start(bridge: Bridge): Hosting {
  const hosting: Hosting = {};
  aroundBinding(async (session, bindings, bind) => {
    let hosted = bindings;
    try {
      if (!hosting.problem) {
        hosting.host ??= new Host(bridge, session, bindings, await bridge.call<Look>("host_look", {}, NO_LIMIT));
        hosted = await hosting.host.bind(session, bindings);
      }
    } catch (error) {
      hosting.problem = messageOf(error);
    }
    await bind(hosted);
    if (hosting.host) hosting.host.listens = true;
  });
  return hosting;
}

/** It is for the last of the extensions, so that the others have registered, or cleaned up, before each handler. */
export function hostExtensions(pi: ExtensionAPI, bridge: Bridge): void {
  shared[KEY] ??= start(bridge);
  const hosting = shared[KEY];
  pi.on("resources_discover", (_, ctx) => {
    if (ctx.mode === "tui") return hosting.host?.offerAnew();
    const problem = hosting.problem ?? "it binds its extensions in another way";
    if (!hosting.told && !bridge.closed) {
      ctx.ui.notify(
        `Extensions' components, renderers and shortcuts, and /login, are off with this Pi: ${problem}`,
        "warning",
      );
    }
    hosting.told = true;
  });
  pi.on("session_shutdown", () => hosting.host?.retire());
}
