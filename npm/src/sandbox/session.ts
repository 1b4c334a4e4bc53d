import { relative, resolve } from "node:path";
import { binaryPath } from "../binary.ts";
import { CallSite, type SandboxError } from "./call-site.ts";
import { type Ask, connect, type Request } from "./connection.ts";
import type { OwnPhrases, Phrases } from "./phrases.ts";
import type { Test } from "./runners.ts";

type AllPhrases = Phrases & OwnPhrases;

/** A phrase and its arguments. */
export type Spoken = { [P in keyof AllPhrases]: [P, ...AllPhrases[P]] }[keyof AllPhrases];

/** How many sandboxes the tests of each name have had, so that each has a report of its own. */
const counts = new Map<string, number>();

/** One sandbox, from its start to the end of its test. Its steps run in the order of their calls. */
export class Session {
  readonly started: Promise<unknown>;
  readonly #test: Test;
  readonly #ask: Ask;
  readonly #start = new CallSite();
  readonly #file: string;
  #queue: Promise<unknown> = Promise.resolve();
  /** The first failure ends the sandbox. It fails the test even if nothing awaits it, or something catches it. */
  #failure: SandboxError | undefined;
  #over = false;
  #cutShort = false;

  constructor(test: Test, flags: string[], first: Spoken[]) {
    this.#test = test;
    this.#file = test.file ?? this.#start.outermostFile ?? resolve(process.argv[1] ?? "test");
    const program = binaryPath();
    // A runner may refuse the hook, and then nothing must have started.
    test.atEnd(() => this.#end());
    this.#ask = connect(program, flags);
    const key = JSON.stringify([this.#file, test.project, test.name]);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    const line = this.#lineOf(this.#start);
    this.started = this.#send(this.#start, {
      begin: {
        name: test.name,
        file: relative(process.cwd(), this.#file),
        line,
        identity: `${test.project} ${counts.get(key)}`,
        steps: first.map(([phrase, ...rest]) => ({ phrase, arguments: rest, line })),
      },
    });
  }

  /** The caller names the type of what the phrase reads. */
  step<Value = void>(...[phrase, ...rest]: Spoken): Promise<Value> {
    const site = new CallSite();
    if (this.#over) return Promise.reject(site.error("this step came after its test had ended; is an await missing?"));
    // What JSON cannot carry is refused here and now.
    const copied: unknown[] = JSON.parse(JSON.stringify(rest));
    return this.#send(site, { step: { phrase, arguments: copied, line: this.#lineOf(site) } }) as Promise<Value>;
  }

  #lineOf(site: CallSite): number {
    return site.lineIn(this.#file) ?? this.#start.lineIn(this.#file) ?? 1;
  }

  #send(site: CallSite, request: Request): Promise<unknown> {
    const done = this.#queue.then(async () => {
      if (this.#failure || this.#cutShort) throw this.#failure ?? site.error("the test had failed before this step");
      const answer = await this.#ask(request);
      if (!answer.ended) return answer.value;
      this.#failure = site.error(answer.problems ?? "the sandbox has ended");
      throw this.#failure;
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async #end(): Promise<void> {
    this.#over = true;
    const own = this.#test.failure();
    this.#cutShort = own !== undefined;
    if (!own) await this.#queue;
    if (!this.#failure) {
      const end = own ? { failure: own.message, line: this.#lineOf(new CallSite(own.stack)) } : {};
      const { problems } = await this.#ask({ end });
      await this.#queue;
      if (problems) this.#failure ??= this.#start.error(problems);
    }
    if (!this.#failure || this.#failure.message === own?.message) return;
    if (!own) throw this.#failure;
    this.#test.add(this.#failure);
  }
}
