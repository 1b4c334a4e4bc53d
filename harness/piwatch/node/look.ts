// Describes a session as it is now. ../look.go has the same shape.
import type { AgentSession, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Shown } from "./ui.ts";

type Message = AgentSession["messages"][number];

/** The texts in data, one to a line, with nothing escaped. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

export function textOf(message: Message): string {
  if (message.role === "bashExecution") return `${message.command}\n${message.output}`;
  if ("summary" in message) return message.summary;
  if (typeof message.content === "string") return message.content;
  const parts = message.content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "thinking") return part.thinking;
    return part.type === "toolCall" ? `${part.name} ${JSON.stringify(part.arguments)}` : `[${part.mimeType}]`;
  });
  return parts.join("\n");
}

function describeEntry(entry: SessionEntry) {
  const { type, id: _id, parentId: _parent, timestamp: _time, ...fields } = entry;
  const { customType, ...content } = fields as { customType?: string; data?: unknown };
  const json = JSON.stringify(type === "custom" ? content.data : content) ?? "";
  return { type: customType ?? type, json, plain: json && textsIn(JSON.parse(json)).join("\n") };
}

export function look(session: AgentSession, shown: Shown) {
  const active = session.getActiveToolNames();
  const runner = session.extensionRunner;
  const width = process.stdout.columns ?? 80;
  return {
    statuses: [...shown.statuses.values()],
    widgets: [...shown.widgets.values()].map((each) => (Array.isArray(each) ? each : each.render(width)).join("\n")),
    undrawn: [...shown.undrawn],
    title: shown.title,
    editorText: shown.editorText,
    model: session.model && `${session.model.provider}/${session.model.id}`,
    thinking: session.thinkingLevel,
    name: session.sessionName,
    tools: session.getAllTools().map(({ name, parameters, sourceInfo, annotations }) => {
      const destructive = annotations?.destructiveHint;
      return { name, parameters, source: sourceInfo.path, active: active.includes(name), destructive };
    }),
    commands: [
      ...runner.getRegisteredCommands().map((command) => ({ ...command, name: command.invocationName })),
      ...session.promptTemplates,
      ...session.resourceLoader.getSkills().skills.map((skill) => ({ ...skill, name: `skill:${skill.name}` })),
    ].map((each) => ({ name: each.name, source: each.sourceInfo.path, runsCode: "handler" in each })),
    extensions: session.resourceLoader.getExtensions().extensions.map(({ path, handlers, shortcuts, flags }) => {
      return { path, events: [...handlers.keys()], shortcuts: [...shortcuts.keys()], flags: [...flags.keys()] };
    }),
    entries: session.sessionManager.getBranch().map(describeEntry),
    messages: session.messages
      .filter((message) => message.role !== "system")
      .map((message) => ({
        plain:
          message.role === "assistant"
            ? textsIn(message.content.map((part) => part.type === "toolCall" && part.arguments)).join("\n")
            : "",
        kind: message.role === "custom" ? message.customType : message.role,
        text: textOf(message),
      })),
  };
}
