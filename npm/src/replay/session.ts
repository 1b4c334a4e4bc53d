import { lengthOf, Player, type ReplayComponent, type ReplayModelCall, type Stage, show } from "./player.mts";
import { ask, type PlannedStep, type Recording } from "./program.ts";
import type {
  ReplayFrame,
  ReplayModelRequest,
  ReplayResult,
  TuiReplayOptions,
  TuiReplaySession,
  TuiReplaySessionOptions,
} from "./types.ts";

/** Makes a component and plays the actions on it, with a frame after each. It checks every action first. */
export async function replayTui(options: TuiReplayOptions): Promise<ReplayResult> {
  const replay = await Replay.start(options, options?.actions);
  replay.close();
  return replay.result();
}

/** Makes a component and draws its first frame. The session then takes actions one at a time. */
export async function createTuiReplaySession(options: TuiReplaySessionOptions): Promise<TuiReplaySession> {
  const replay = await Replay.start(options, []);
  let earlier: Promise<unknown> = Promise.resolve();
  return {
    ...replay.result(),
    get last() {
      return replay.result().last;
    },
    act(action) {
      const frame = earlier.then(() => replay.act(action));
      // Only the caller's copy reports a failure, awaited or not.
      earlier = frame.catch(() => {});
      return frame.then();
    },
    close: () => replay.close(),
  };
}

function plan(options: TuiReplaySessionOptions, actions: unknown, before: number) {
  const planned = ask("plan", { columns: options.columns, rows: options.rows, actions, before });
  const asking = planned.steps.findIndex((step) => step.question);
  if (asking >= 0 && typeof options.runModel !== "function") {
    throw new Error(`action ${before + asking}: a model action needs runModel, since the library calls no provider`);
  }
  return planned;
}

class Replay {
  readonly #options: TuiReplaySessionOptions;
  readonly #player: Player;
  readonly #batchLength: number;
  readonly #kept: Recording = { frames: [], model_calls: [] };
  #keptBytes = 0;
  #component: ReplayComponent | undefined;
  /** The step in progress. */
  #step: { label: string; rejections: unknown[] } | undefined;

  static async start(options: TuiReplaySessionOptions, actions: unknown): Promise<Replay> {
    if (typeof options?.create !== "function") {
      throw new TypeError(`create must be a function that returns a component, not ${show(options?.create)}`);
    }
    const { stage, steps } = plan(options, actions, 0);
    const replay = new Replay(options, stage);
    replay.#component = await replay.#player.create(options.create);
    await replay.#play(steps);
    return replay;
  }

  private constructor(options: TuiReplaySessionOptions, stage: Stage) {
    this.#options = options;
    this.#batchLength = stage.maxFrameBytes;
    this.#player = new Player(stage, {
      refuse: (message) => this.#refuse(message),
      threw(_who, thrown) {
        throw thrown;
      },
      rejected: (_who, thrown) => {
        // Between steps, only the test runner can report it.
        if (!this.#step) throw thrown;
        this.#step.rejections.push(thrown);
      },
    });
  }

  result(): ReplayResult {
    const { frames, model_calls } = this.#kept;
    return { frames, last: frames.at(-1) as ReplayFrame, modelCalls: model_calls };
  }

  async act(action: unknown): Promise<ReplayFrame> {
    const { frames, last } = this.result();
    const { steps } = plan({ ...this.#options, columns: last.columns, rows: last.rows }, [action], frames.length - 1);
    await this.#play(steps.slice(1));
    return this.result().last;
  }

  close(): void {
    const component = this.#component;
    this.#component = undefined;
    component?.dispose?.();
  }

  /** A failure ends the replay, since the component may be half way through a change. */
  async #play(steps: PlannedStep[]): Promise<void> {
    try {
      let batch: Recording = { frames: [], model_calls: [] };
      let length = 0;
      for (const [index, step] of steps.entries()) {
        length += await this.#draw(step, batch);
        const next = steps[index + 1];
        // Each check of the limits costs a process, so it is made for many frames at once.
        if (!next || next.question || length > this.#batchLength) {
          this.#keep(batch);
          batch = { frames: [], model_calls: [] };
          length = 0;
        }
      }
    } catch (failure) {
      try {
        this.close();
      } catch {
        // The first failure is the one to see.
      }
      throw failure;
    } finally {
      this.#step = undefined;
    }
  }

  /** Adds a step's frame to the batch, and gives its length. */
  async #draw(step: PlannedStep, batch: Recording): Promise<number> {
    const component = this.#component;
    if (!component) throw new Error("the session has ended: it was closed, or its component failed");
    const number = this.#kept.frames.length + batch.frames.length;
    const rejections: unknown[] = [];
    this.#step = { label: number === 0 ? "the first render" : `action ${number} (${step.label})`, rejections };
    if (step.question) {
      const call = await this.#askModel(step.question);
      batch.model_calls.push(call);
      step.response = { ...call };
    }
    const lines = await this.#player.play(component, step).finally(() => {
      // It came before anything that render threw.
      if (rejections.length > 0) throw rejections[0];
    });
    const { label, width: columns, rows } = step;
    batch.frames.push({ label, columns, rows, renders: this.#player.takeRenders(), lines });
    return lengthOf(lines) + lines.length;
  }

  async #askModel(question: ReplayModelRequest): Promise<ReplayModelCall> {
    const answer = await this.#options.runModel?.({ ...question });
    const { text, model } = typeof answer === "string" ? { text: answer, model: undefined } : (answer ?? {});
    if (typeof text !== "string") this.#refuse(`runModel must give a string or { text }, not ${show(answer)}`);
    return { prompt: question.prompt, model: (typeof model === "string" && model) || question.model || "", text };
  }

  #keep(batch: Recording): void {
    const kept = ask("keep", { ...batch, before: this.#kept.frames.length, bytes: this.#keptBytes });
    this.#keptBytes = kept.bytes;
    this.#kept.frames.push(...kept.frames);
    this.#kept.model_calls.push(...kept.model_calls);
  }

  #refuse(message: string): never {
    throw new Error(`${this.#step?.label ?? "the replay"}: ${message}`);
  }
}
