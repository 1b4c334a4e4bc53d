import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Adds the last input to each message of the user's, as a field of its own. */
export default function (pi: ExtensionAPI): void {
  let typed = "";
  pi.on("input", ({ text }) => {
    typed = text;
  });
  pi.on("message_end", ({ message }) => (message.role === "user" ? { message: { ...message, typed } } : undefined));
}
