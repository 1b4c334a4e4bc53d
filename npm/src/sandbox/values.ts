// What a test can read. steps/reading.go makes these.

/** One call of the model. */
export interface ModelRequest {
  model: string;
  system: string;
  /** The newest user message. */
  prompt: string;
  /** The names of the tools that it was offered. */
  tools: string[];
  /** A message's text has its thinking, calls and images written out. */
  messages: { role: "user" | "assistant" | "toolResult"; text: string }[];
}

export interface ToolResult {
  tool: string;
  text: string;
  failed: boolean;
}

/** What an extension gave to `ctx.ui.notify`. */
export interface Notice {
  level: "info" | "warning" | "error";
  text: string;
}

/** A dialog of Pi's, or a picker of the editor's. One that asks for text has no items. */
export interface OpenDialog {
  title: string;
  items: string[];
}

/** The session of the newest Pi that is alive and no subagent. What it shows comes without colours. */
export interface PiState {
  statuses: string[];
  /** A widget that is a component is here only in a mode that draws it. */
  widgets: string[];
  title: string;
  editorText: string;
  /** PROVIDER/ID */
  model: string;
  thinkingLevel: string;
  sessionName: string;
  /** The names of extensions' commands, prompt templates and skills. */
  commands: string[];
  tools: { name: string; active: boolean; parameters: unknown }[];
  /** The stored entries of the current branch. A type is the extension's own, or one of Pi's. */
  entries: { type: string; data?: unknown }[];
  /** The conversation after any compaction. A type is the extension's own, or a role. */
  messages: { type: string; text: string }[];
}
