// Stores with a message the /template that it was made from. Pi keeps only the expansion, which does not show that.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

interface Input {
  text: string;
  isTemplate: boolean;
}

export function keepTypedTemplates(pi: ExtensionAPI): void {
  // Pi delivers them in this order: the one that starts the run, those that steer, and the follow-ups.
  const waiting: Record<"start" | "steer" | "followUp", Input[]> = { start: [], steer: [], followUp: [] };

  pi.on("input", ({ text, streamingBehavior }, ctx) => {
    // The user may have emptied Pi's queue, and Pi may have refused the last prompt.
    if (!ctx.hasPendingMessages()) Object.assign(waiting, { steer: [], followUp: [] });
    if (!streamingBehavior) waiting.start = [];
    const name = /^\/(\S+)/.exec(text)?.[1];
    const source = name && pi.getCommands().find((command) => command.name === name)?.source;
    waiting[streamingBehavior ?? "start"].push({ text, isTemplate: source === "prompt" });
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "user") return undefined;
    const [first] = message.content;
    const text = typeof first === "object" && first.type === "text" ? first.text : message.content;
    const lists = Object.values(waiting);
    // One that is as it was typed is known by its text, whatever the order.
    const isIt = (input: Input) => input.text === text;
    const list = lists.find((inputs) => inputs.some(isIt)) ?? lists.find((inputs) => inputs.length > 0);
    const [input] = list?.splice(Math.max(list.findIndex(isIt), 0), 1) ?? [];
    if (!input?.isTemplate || isIt(input)) return undefined;
    return { message: { ...message, piviTyped: { format: 1, text: input.text } } };
  });
}
