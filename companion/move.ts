// Moves in the session's tree for the editor. Pi lets only an extension's command do that.
import type { ExtensionAPI, SessionEntry } from "@earendil-works/pi-coding-agent";

const NAME = "pivi-move";
const FORMAT = 1;

interface Move {
  /** The entry to go on from, or with `before` the prompt to go back before. */
  leaf: string;
  before: boolean;
  summarize?: true;
  /** What the editor did to the files. It is only stored, for the editor to read. */
  note?: object;
}

/** Pi moves to the parent of such an entry, so that its text can be sent anew. */
function stepsBack(entry: SessionEntry | undefined): boolean {
  return entry?.type === "custom_message" || (entry?.type === "message" && entry.message.role === "user");
}

/** What to name to Pi, so that the conversation ends with this entry. */
function wayTo(leaf: string, entries: SessionEntry[]): string {
  if (!stepsBack(entries.find((entry) => entry.id === leaf))) return leaf;
  const child = entries.find((entry) => entry.parentId === leaf && (entry.type === "custom" || stepsBack(entry)));
  return child?.id ?? leaf;
}

export function addMoveCommand(pi: ExtensionAPI): void {
  let unstored: object | undefined;
  // Pi starts from a file's last entry, so this makes the move last. The model never sees a custom entry.
  function storeMove(): void {
    try {
      if (unstored) pi.appendEntry(NAME, unstored);
      unstored = undefined;
    } catch {
      // The editor sees that the entry is missing, says so, and starts Pi anew from its file.
    }
  }
  // At once, since Pi may be stopped while a later extension takes its time over this event.
  pi.on("session_tree", storeMove);
  pi.registerCommand(NAME, {
    description: "Used by :Pi tree, :Pi fork and :Pi rewind",
    handler: async (argument, ctx) => {
      const { leaf, before, summarize = false, note } = JSON.parse(argument) as Move;
      const session = ctx.sessionManager;
      // Without a child, there would be no way back to this leaf.
      if (stepsBack(session.getLeafEntry())) pi.appendEntry(NAME, { format: FORMAT });
      unstored = { format: FORMAT, from: session.getLeafId() ?? "", ...note };
      try {
        const { cancelled } = await ctx.navigateTree(before ? leaf : wayTo(leaf, session.getEntries()), { summarize });
        // A move to where Pi is already has no event.
        if (!cancelled) storeMove();
      } finally {
        unstored = undefined;
      }
    },
  });
}
