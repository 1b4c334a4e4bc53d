// What a sandbox needs of node:test and of vitest. Neither is imported, so neither has to be installed.

/** The part of node:test's context that a sandbox uses. */
export interface NodeTestContext {
  readonly name: string;
  readonly fullName?: string;
  readonly filePath?: string | undefined;
  readonly error?: unknown;
  readonly signal: { readonly aborted: boolean };
  after(hook: () => Promise<void>): void;
  diagnostic(message: string): void;
}

/** The part of vitest's context that a sandbox uses. */
export interface VitestContext {
  readonly task: {
    readonly name: string;
    readonly fullTestName?: string;
    readonly file: { readonly filepath: string; readonly projectName?: string | undefined };
    readonly result?: { readonly state: string; readonly errors?: readonly unknown[] | undefined } | undefined;
  };
  onTestFinished(hook: () => Promise<void>, timeout?: number): void;
}

export interface Failure {
  message: string;
  stack: string;
}

/** A running test, in either runner. */
export interface Test {
  name: string;
  file: string | undefined;
  /** Tells apart the runs of one file that may go on at once. */
  project: string;
  /** The hook has no time limit, since the take-down has its own. What it throws fails the test. */
  atEnd(hook: () => Promise<void>): void;
  /** Why the test has not passed, once its body is over. */
  failure(): Failure | undefined;
  /** Shows more about a test that has not passed, and leaves its own error in place. */
  add(error: Error): void;
}

function failureOf(thrown: unknown): Failure {
  const { message, stack } = Object(thrown);
  return { message: String(message || thrown) || "the test failed", stack: String(stack ?? "") };
}

function ofNode(context: NodeTestContext): Test {
  return {
    name: context.fullName ?? context.name,
    file: context.filePath,
    project: "",
    atEnd(hook) {
      // The hook would never run.
      if (context.signal.aborted) throw new Error("startSandbox came after its test had ended; is an await missing?");
      // node:test runs no hook after one that throws, so a failure goes behind those that close the test's other things.
      context.after(() => hook().catch((error) => context.after(() => Promise.reject(error))));
    },
    // node:test wraps what the test threw.
    failure: () => (context.error ? failureOf(Object(context.error).cause ?? context.error) : undefined),
    add: (error) => context.diagnostic(error.message),
  };
}

function ofVitest({ task, onTestFinished }: VitestContext): Test {
  return {
    name: task.fullTestName ?? task.name,
    file: task.file.filepath,
    project: task.file.projectName ?? "",
    atEnd: (hook) => onTestFinished(hook, 0),
    failure() {
      if (task.result?.state === "skip") return failureOf("the test was skipped");
      // The errors of earlier tries stay in the list.
      return task.result?.state === "fail" ? failureOf(task.result.errors?.at(-1)) : undefined;
    },
    add(error) {
      if (task.result?.state !== "skip") throw error;
    },
  };
}

export function testOf(context: NodeTestContext | VitestContext): Test {
  const { onTestFinished, task, after } = Object(context);
  if (typeof onTestFinished === "function" && task) return ofVitest(context as VitestContext);
  if (typeof after === "function") return ofNode(context as NodeTestContext);
  throw new TypeError(
    'startSandbox takes the context of one test first, as in: test("name", async (t) => { await startSandbox(t, options); })',
  );
}
