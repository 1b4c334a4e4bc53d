// The steps that most tests need, as methods. The compiler holds their phrases to those of phrases.ts.
import type { Session } from "./session.ts";
import type { ModelRequest, Notice, OpenDialog, PiState, ToolResult } from "./values.ts";

/** Keeps a reply for a request whose newest user message holds this text. */
interface WhenSent {
  whenSent?: string;
}

export const modelOf = (s: Session) => ({
  /** Adds a reply to the script. Replies go out in order, and each must be used. */
  replies: (text: string, { whenSent }: WhenSent = {}) =>
    whenSent === undefined
      ? s.step("the model replies {string}", text)
      : s.step("the model replies {string} when sent {string}", text, whenSent),
  /** Adds a reply that calls a tool. Pi then asks the model again, so add a reply for that too. */
  calls: (tool: string, input: object = {}, { whenSent }: WhenSent = {}) =>
    whenSent === undefined
      ? s.step("the model calls {string} with:", tool, JSON.stringify(input))
      : s.step("the model calls {string} when sent {string} with:", tool, whenSent, JSON.stringify(input)),
  /** Adds a tool call to the reply before. */
  alsoCalls: (tool: string, input: object = {}) =>
    s.step("the model also calls {string} with:", tool, JSON.stringify(input)),
  /** Gives the next reply some thinking. */
  thinks: (text: string) => s.step("the model thinks {string}", text),
  /** Adds a reply that is a provider's error. */
  fails: (message: string) => s.step("the model fails with {string}", message),
  /** Stops the next reply at its start, or after this text, so that the test can act during a run. */
  holds: (after?: string) =>
    after === undefined
      ? s.step("the model holds its next reply")
      : s.step("the model holds its next reply after {string}", after),
  /** Waits until a hold is reached. */
  isHolding: () => s.step("the model is holding"),
  /** Waits until a hold is reached, and lets that reply go on. */
  release: () => s.step("the model is released"),
  /** Checks that a request holds the text, in its system prompt or in a message. */
  wasSent: (text: string) => s.step("the model was sent {string}", text),
  /** Checks that no request holds the text. */
  wasNotSent: (text: string) => s.step("the model was not sent {string}", text),
  /** Checks the exact number of requests. */
  wasCalled: (times: number) => s.step("the model was called {int} time(s)", times),
  /** Reads the requests so far, oldest first. */
  requests: () => s.step<ModelRequest[]>("the test reads the model's requests"),
});

export const piOf = (s: Session) => ({
  /** Starts Pi. Any step that needs it does so too. */
  start: () => s.step("Pi starts"),
  /** Sends a prompt or a /command. It does not wait for the run's end: a check or a read does. */
  prompt: (text: string) => s.step("Pi is prompted with {string}", text),
  /** Waits until nothing is in flight, held, or waiting for an answer. */
  isIdle: () => s.step("Pi is idle"),
  /** Queues a message for the next turn of the run that is going. */
  steer: (text: string) => s.step("Pi is steered with {string}", text),
  /** Stops the run that is going, once that is held or runs a tool. */
  abort: () => s.step("Pi is aborted"),
  /** As /reload does. */
  reload: () => s.step("Pi reloads"),
  /** As /new does. */
  newSession: () => s.step("Pi starts a new session"),
  /** Quits Pi, and starts another that goes on in the same session. */
  restart: () => s.step("Pi is restarted"),
  /** Ends Pi in an orderly way. */
  quit: () => s.step("Pi quits"),
  /** Checks that a notice holds the text. */
  notified: (text: string) => s.step("Pi notified {string}", text),
  /** Checks that no notice holds the text. */
  didNotNotify: (text: string) => s.step("Pi did not notify {string}", text),
  /** Checks that a text from `setStatus` holds this one. */
  statusShows: (text: string) => s.step("Pi's status shows {string}", text),
  /** Checks that a widget holds the text. */
  widgetShows: (text: string) => s.step("Pi's widget shows {string}", text),
  /** Checks that Pi or an extension wrote the text to `console` or to standard error. */
  logged: (text: string) => s.step("Pi logged {string}", text),
  /** Checks that a handler or a command threw an error with the text, which the handler guard then lets pass. */
  reportsError: (text: string) => s.step("Pi reports the error {string}", text),
  /** Reads the notices so far, oldest first. */
  notices: () => s.step<Notice[]>("the test reads Pi's notices"),
  /** Reads the session's state. */
  state: () => s.step<PiState>("the test reads Pi's state"),
});

export const toolOf = (s: Session, name: string) => ({
  /** Checks that a result is no error, and holds the text. */
  returned: (text: string) => s.step("the tool {string} returned {string}", name, text),
  /** Checks that a result is an error with the text, which the tool guard then lets pass. */
  failedWith: (text: string) => s.step("the tool {string} failed with {string}", name, text),
  /** Reads its results so far, oldest first. */
  results: async () =>
    (await s.step<ToolResult[]>("the test reads the tools' results")).filter((result) => result.tool === name),
});

export const fileOf = (s: Session, path: string) => ({
  /** Writes exactly this text, and makes the folders that it needs. */
  write: (text: string) => s.step("a file {string} containing exactly:", path, text),
  /** Checks that it holds the text. */
  contains: (text: string) => s.step("the file {string} contains {string}", path, text),
  /** Checks that it is there. */
  exists: () => s.step("the file {string} exists", path),
  /** Checks that nothing has this path. */
  doesNotExist: () => s.step("the file {string} does not exist", path),
  /** Reads it as UTF-8. */
  read: () => s.step<string>("the test reads the file {string}", path),
});

export const screenOf = (s: Session) => ({
  /** Checks that a row holds the text, or that consecutive rows hold its lines. */
  shows: (text: string) => s.step("the screen shows {string}", text),
  /** Checks that the text is in no row, nor wrapped over several. */
  doesNotShow: (text: string) => s.step("the screen does not show {string}", text),
  /** Checks text and colours against snapshots/NAME.snap, beside the test's file. */
  matchesSnapshot: (name: string) => s.step("the screen matches the snapshot {string}", name),
  /** Sets the size, which is 80 by 24 at first. */
  resize: (columns: number, rows: number) => s.step("the editor is {int} column(s) by {int} row(s)", columns, rows),
  /** Reads its rows, without colours. */
  text: () => s.step<string>("the test reads the screen"),
});

export const keysOf = (s: Session) => ({
  /** Sends keys in Neovim's notation, such as `<C-A-p>`, `<Down><CR>` or `<Esc>`. */
  press: (keys: string) => s.step("I press {string}", keys),
  /** Sends text letter for letter. */
  type: (text: string) => s.step("I type {string}", text),
  /** Sends text as from the clipboard. */
  paste: (text: string) => s.step("I paste:", text),
});

export const dialogOf = (s: Session) => ({
  /** Picks the item that is, or else holds, the text. A confirmation has `Yes` and `No`. */
  choose: (item: string) => s.step("I choose {string} in the picker", item),
  /** Answers the dialog whose title holds the first text. */
  answer: (title: string, text: string) => s.step("I answer the dialog {string} with {string}", title, text),
  /** Closes it with no answer. */
  cancel: () => s.step("I cancel the picker"),
  /** Reads the oldest that is open, if there is any. */
  current: async () => (await s.step<OpenDialog[]>("the test reads the open dialogs")).at(0),
});
