// Loaded by :checkhealth in place of the companion. It tries what the companion assumes of Pi, and names what is not so.
import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import * as agent from "@earendil-works/pi-coding-agent";
import { missingInsides } from "./host/pi_insides.ts";

// test/contract checks these lists against the companion's source.
const EXPORTS = [
  "createEditToolDefinition",
  "createFindToolDefinition",
  "createGrepToolDefinition",
  "createLsToolDefinition",
  "createReadToolDefinition",
  "createWriteToolDefinition",
  "detectSupportedImageMimeTypeFromFile",
  "generateDiffString",
  "generateUnifiedPatch",
  "getAgentDir",
  "parseArgs",
  "ProjectTrustStore",
  "SettingsManager",
  "BorderedLoader",
  "keyHint",
  "keyText",
  "sessionEntryToContextMessages",
  "stripFrontmatter",
  "ToolExecutionComponent",
];
const API = [
  "appendEntry",
  "getActiveTools",
  "getAllTools",
  "getCommands",
  "getSettings",
  "registerCommand",
  "registerTool",
  "setActiveTools",
];
const SESSION = [
  "buildSessionProjection",
  "getBranch",
  "getEntries",
  "getEntry",
  "getCwd",
  "getHeader",
  "getLeafEntry",
  "getLeafId",
];
const SESSION_FORMAT = 3;

type Trial = [assumption: string, holds: () => boolean | Promise<boolean>];

function offers(owner: string, object: object, names: string[]): Trial[] {
  return names.map((name) => [`${owner} has ${name}`, () => typeof Reflect.get(object, name) === "function"]);
}

/** Each tool is run on a file that only its operations have, as it is on a buffer. */
function fileTools(ctx: ExtensionToolContext): Trial[] {
  const path = join(tmpdir(), `pivi-${randomUUID()}.txt`);
  let written = "";
  const operations = {
    access: async () => {},
    mkdir: async () => {},
    readFile: async () => Buffer.from("old\n"),
    writeFile: async (_: string, text: string) => {
      written = text;
    },
  };
  const rest = [undefined, undefined, ctx] as const;
  return [
    [
      "read takes a file's text from an extension",
      async () => {
        const result = await agent.createReadToolDefinition(ctx.cwd, { operations }).execute("", { path }, ...rest);
        return result.content.some((part) => part.type === "text" && part.text.startsWith("old"));
      },
    ],
    [
      "edit hands a file's new text to an extension",
      async () => {
        const edits = [{ oldText: "old", newText: "edited" }];
        await agent.createEditToolDefinition(ctx.cwd, { operations }).execute("", { path, edits }, ...rest);
        return written === "edited\n";
      },
    ],
    [
      "write hands a file's new text to an extension",
      async () => {
        await agent.createWriteToolDefinition(ctx.cwd, { operations }).execute("", { path, content: "new" }, ...rest);
        return written === "new";
      },
    ],
  ];
}

export default function assumptions(pi: ExtensionAPI): void {
  // The companion takes over the file tools in this event.
  pi.on("resources_discover", async (_, ctx) => {
    const trials: Trial[] = [
      ...offers("Pi's package", agent, EXPORTS),
      ...offers("the extension API", pi, API),
      ...offers("the session manager", ctx.sessionManager, SESSION),
      [`sessions have format ${SESSION_FORMAT}`, () => ctx.sessionManager.getHeader()?.version === SESSION_FORMAT],
      ...missingInsides().map((name): Trial => [`Pi has ${name}`, () => false]),
      ...fileTools(ctx as ExtensionToolContext),
    ];
    const broken: string[] = [];
    for (const [assumption, holds] of trials) {
      if (
        !(await Promise.resolve()
          .then(holds)
          .catch(() => false))
      )
        broken.push(assumption);
    }
    ctx.ui.setStatus("pivi-assumptions", broken.join("\n"));
  });
}
