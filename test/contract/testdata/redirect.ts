// Sends two of Pi's own providers through a gateway, and keeps their models.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  for (const provider of ["anthropic", "openai"]) {
    pi.registerProvider(provider, { baseUrl: "https://gateway.invalid", headers: { "x-gateway": "yes" } });
  }
}
