// Gives Pi the scripted models, and no others.
import type { Provider } from "@earendil-works/pi-ai";
import { registerApiProvider } from "@earendil-works/pi-ai/compat";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { readCatalog, SCRIPTED } from "./catalog.ts";
import { fauxStream } from "./faux.ts";
import { standIn } from "./provider.ts";
import type { Upcoming } from "./request.ts";
import { giveResults } from "./results.ts";
import { shutOutOthers } from "./runtime.ts";

export default function (pi: ExtensionAPI): void {
  const upcoming: Upcoming = { promptTime: -1 };
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") upcoming.promptTime = message.timestamp;
  });
  pi.on("context", (_, { sessionManager }) => {
    const branch = sessionManager.getBranch();
    const start = branch.findLastIndex((entry) => entry.type === "compaction");
    const ids = branch.slice(Math.max(start, 0)).map((entry) => entry.id);
    upcoming.place = { session: sessionManager.getSessionId(), branch: ids };
  });
  const catalog = readCatalog();
  giveResults(pi, catalog.standIns ?? []);
  const streamSimple = fauxStream(upcoming);
  // For an extension that calls pi-ai's own complete() or stream(), past Pi's registry.
  registerApiProvider({ api: SCRIPTED, stream: streamSimple, streamSimple });
  const provide = (id: string, own?: Provider) => standIn({ catalog, upcoming, faux: streamSimple }, id, own);
  shutOutOthers(catalog, provide);
  pi.registerProvider(provide(SCRIPTED));
}
