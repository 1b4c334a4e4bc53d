// Stores with a message the /template that it was made from. Pi keeps only the expansion, which does not show that.
import { readFile } from "node:fs/promises";
import { type ExtensionAPI, stripFrontmatter } from "@earendil-works/pi-coding-agent";

interface Input {
  text: string;
  /** Of a template: its text around the places for arguments. */
  pieces: string[] | undefined;
}

const PLACEHOLDER = /\$\{[^}]*\}|\$(?:ARGUMENTS|@|\d+)/;

async function piecesOf(pi: ExtensionAPI, text: string): Promise<string[] | undefined> {
  const name = /^\/(\S+)/.exec(text)?.[1];
  const command = name === undefined ? undefined : pi.getCommands().find((each) => each.name === name);
  if (command?.source !== "prompt") return undefined;
  // A template whose file is gone shows as its expansion.
  const source = await readFile(command.sourceInfo.path, "utf8").catch(() => undefined);
  return source === undefined ? undefined : stripFrontmatter(source).split(PLACEHOLDER);
}

/** A later extension may have taken an input, so the order alone does not tell which one a message is. */
function originOf(text: string, inputs: Input[]): Input | undefined {
  const has = (piece: string) => text.includes(piece.trim());
  const fitting = text.startsWith("<skill ") ? [] : inputs.filter((input) => input.pieces?.every(has));
  const hasArguments = (input: Input) => (input.text.match(/[^\s"']+/g) ?? []).slice(1).every(has);
  return inputs.find((input) => input.text === text) ?? fitting.find(hasArguments) ?? fitting[0];
}

export function keepTypedTemplates(pi: ExtensionAPI): void {
  // Pi delivers them in this order: the one that starts the run, those that steer, and the follow-ups.
  const waiting: Record<"start" | "steer" | "followUp", Input[]> = { start: [], steer: [], followUp: [] };

  pi.on("input", async ({ text, streamingBehavior }, ctx) => {
    const pieces = await piecesOf(pi, text);
    // The user may have emptied Pi's queue, and Pi may have refused the last prompt.
    if (!ctx.hasPendingMessages()) Object.assign(waiting, { steer: [], followUp: [] });
    if (!streamingBehavior) waiting.start = [];
    waiting[streamingBehavior ?? "start"].push({ text, pieces });
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "user") return undefined;
    const [first] = message.content;
    const text = typeof first === "object" && first.type === "text" ? first.text : message.content;
    const lists = Object.values(waiting);
    const input = typeof text === "string" ? originOf(text, lists.flat()) : undefined;
    if (!input) return undefined;
    for (const list of lists) list.splice(0, list.indexOf(input) + 1);
    if (input.text === text) return undefined;
    return { message: { ...message, piviTyped: { format: 1, text: input.text } } };
  });
}
