// Stores an entry before each request, and adds to the request how the session's entries lead to its messages.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function annotate(pi: ExtensionAPI): void {
  pi.on("context_with_system", ({ messages }, { sessionManager }) => {
    pi.appendEntry("mark", { kept: "out of sight" });
    const { entries } = sessionManager.buildSessionProjection();
    const projected = entries.flatMap((entry) => entry.messages);
    const times = (list: typeof messages) => list.flatMap((one) => (one.role === "system" ? [] : one.timestamp)).join();
    const order = entries.flatMap(({ sourceEntry }) => {
      if (sourceEntry.type === "custom") return sourceEntry.customType;
      return sourceEntry.type === "message" && sourceEntry.message.role !== "system" ? sourceEntry.message.role : [];
    });
    const content = `${order.join(" ")}; the same times: ${times(projected) === times(messages)}`;
    return { messages: [...messages, { role: "custom", customType: "note", content, display: false, timestamp: 1 }] };
  });
}
