// What a step can make a session do. Each goes through the functions that Pi's own mode has bound for commands.
import type { AgentSession, SessionEntry } from "@earendil-works/pi-coding-agent";
import { noteError } from "./log.ts";
import { textOf } from "./look.ts";

type Emit = (channel: string) => Promise<unknown> | undefined;

/** What it returns is the action under way. */
type Action = (session: AgentSession, text: string, emit: Emit) => Promise<unknown> | undefined;

const commandContext = (session: AgentSession) => session.extensionRunner.createCommandContext();

function newestMessageWith(entries: SessionEntry[], text: string) {
  const messages = entries
    .filter((entry) => entry.type === "message")
    .filter(({ message }) => message.role !== "system");
  const found = messages.findLast((entry) => textOf(entry.message).includes(text));
  if (found) return found;
  const seen = messages.slice(-10).map((entry) => JSON.stringify(textOf(entry.message).slice(0, 80)));
  throw new Error(`no message holds ${JSON.stringify(text)}; the newest are [${seen.join(" ")}]`);
}

function queue(streamingBehavior: "steer" | "followUp"): Action {
  return (session, text) => {
    if (!session.isStreaming) throw new Error("no run is going; have the model hold a reply first");
    const source = commandContext(session).mode === "rpc" ? "rpc" : "interactive";
    return session.prompt(text, { streamingBehavior, source });
  };
}

class Refusal extends Error {}

const ACTIONS: Record<string, Action> = {
  "start a new session": (session) => commandContext(session).newSession(),
  fork(session, text) {
    const { id, message } = newestMessageWith(session.sessionManager.getBranch(), text);
    return commandContext(session).fork(id, { position: message.role === "user" ? "before" : "at" });
  },
  move: (session, text) =>
    commandContext(session).navigateTree(newestMessageWith(session.sessionManager.getEntries(), text).id),
  compact: (session) =>
    session.compact().catch((error: Error) => {
      if (/^(Nothing to compact|Already compacted)/.test(error.message)) {
        throw new Refusal(`${error.message}; a compaction needs more than the setting compaction.keepRecentTokens`);
      }
      if (error.message !== "Compaction cancelled") throw error;
    }),
  reload(session) {
    if (!session.isIdle) throw new Error("a run or a compaction is going");
    return commandContext(session).reload();
  },
  abort(session) {
    if (session.isIdle && !session.isBashRunning)
      throw new Error("nothing is going; have the model hold a reply first");
    session.abortBash();
    commandContext(session).abort();
    return session.abort();
  },
  steer: queue("steer"),
  "follow up": queue("followUp"),
  "switch the model"(session, name) {
    const models = session.modelRuntime.getAvailableSnapshot();
    const names = models.map(({ provider, id }) => `${provider}/${id}`);
    const matches = (other: string) => other.toLowerCase() === name.toLowerCase();
    const model = models[names.findIndex(matches)] ?? models.find(({ id }) => matches(id));
    if (!model) throw new Error(`the models are ${names.join(", ")}`);
    return session.setModel(model);
  },
  "switch the thinking level"(session, name) {
    const levels = session.getAvailableThinkingLevels();
    const level = levels.find((each) => each === name.toLowerCase());
    if (!level) throw new Error(`this model has the levels ${levels.join(", ")}`);
    session.setThinkingLevel(level);
    return undefined;
  },
  emit: (_, channel, emit) => emit(channel),
  "start the command"(session, text) {
    const name = /^\/(\S+)/.exec(text)?.[1] ?? "";
    if (!session.extensionRunner.getCommand(name)) throw new Error(`no extension has the command /${name}`);
    void session.prompt(text);
    return undefined;
  },
};

/** Throws if it cannot begin. A failure may come long after the step, behind a dialog or a hold, so it is left to the handler guard. */
export function act(session: AgentSession, name: string, text: string, emit: Emit): Promise<unknown> {
  return Promise.resolve(ACTIONS[name]?.(session, text, emit)).catch((error) => {
    if (error instanceof Refusal) throw error;
    noteError("", `the attempt to ${name}`, error);
  });
}
