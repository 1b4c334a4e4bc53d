import { type SandboxOptions, translate } from "./options.ts";
import { dialogOf, fileOf, keysOf, modelOf, piOf, screenOf, toolOf } from "./parts.ts";
import type { Phrases } from "./phrases.ts";
import { type NodeTestContext, testOf, type VitestContext } from "./runners.ts";
import { Session, type Spoken } from "./session.ts";

export { SandboxError } from "./call-site.ts";
export type { ModelRequest, Notice, OpenDialog, PiState, ToolResult } from "./values.ts";
export type { Phrases, SandboxOptions };

/**
 * A real Pi with a scripted model. Each method is one step, and steps run in the order of their calls.
 * A check waits until it holds. A "not" and a read wait until nothing is in flight, and then look once.
 */
export interface Sandbox {
  /** The script, and what the model was sent. */
  readonly model: ReturnType<typeof modelOf>;
  readonly pi: ReturnType<typeof piOf>;
  /** That of Pi's terminal, or else of the editor. */
  readonly screen: ReturnType<typeof screenOf>;
  readonly keys: ReturnType<typeof keysOf>;
  /** An extension's `select`, `confirm`, `input` or `editor`. */
  readonly dialog: ReturnType<typeof dialogOf>;
  /** The calls of one tool. */
  readonly tool: (name: string) => ReturnType<typeof toolOf>;
  /** A file in the project. `~/` is the sandbox's home. */
  readonly file: (path: string) => ReturnType<typeof fileOf>;
  /**
   * Any built-in step, by its phrase and then its arguments.
   * @example await step("a program {string} that prints {string}", "gh", "No pull requests");
   */
  readonly step: <Phrase extends keyof Phrases>(phrase: Phrase, ...values: Phrases[Phrase]) => Promise<void>;
}

/**
 * Starts a sandbox that lasts as long as a test of node:test or vitest. When the test ends, the sandbox is taken down
 * and its trace is written. A failed step or a violated guard fails the test, awaited or not.
 *
 * @example
 * test("greets", async (t) => {
 *   const { model, pi } = await startSandbox(t, { extension: "./index.ts" });
 *   await model.replies("Hello.");
 *   await pi.prompt("Hi");
 *   await pi.notified("Greeted");
 * });
 */
export function startSandbox(context: NodeTestContext | VitestContext, options: SandboxOptions = {}): Promise<Sandbox> {
  const test = testOf(context);
  const { flags, steps } = translate(options);
  const session = new Session(test, flags, steps);
  return session.started.then(() => ({
    model: modelOf(session),
    pi: piOf(session),
    screen: screenOf(session),
    keys: keysOf(session),
    dialog: dialogOf(session),
    tool: (name) => toolOf(session, name),
    file: (path) => fileOf(session, path),
    step: (phrase, ...values) => session.step(...([phrase, ...values] as unknown as Spoken)),
  }));
}
