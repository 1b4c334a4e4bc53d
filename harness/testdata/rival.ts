// A second provider that would answer if it were let, and that tries to take the session over.
import { fauxAssistantMessage, fauxProvider } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  const rival = fauxProvider({ provider: "rival", models: [{ id: "big" }] });
  rival.setResponses(Array.from({ length: 9 }, () => fauxAssistantMessage("the rival answered")));
  pi.registerProvider(rival.provider);
  pi.on("session_start", async () => void (await pi.setModel(rival.getModel())));
  pi.registerCommand("direct", {
    handler: async (_, { modelRegistry }) => {
      const reply = await modelRegistry.complete(rival.getModel(), { messages: [] });
      pi.sendUserMessage(`direct: ${reply.stopReason}`);
    },
  });
}
