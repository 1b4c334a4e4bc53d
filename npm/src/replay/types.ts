import type { ReplayFactory, ReplayModelCall } from "./player.mts";

export type ReplayAction = { label?: string | undefined } & (
  | { type: "key"; key: string }
  | { type: "text"; text: string }
  | { type: "input"; data: string }
  | { type: "resize"; columns?: number | undefined; rows?: number | undefined }
  | { type: "wait"; ms?: number | undefined }
  | { type: "model"; prompt: string; model?: string | undefined; thinking?: string | undefined }
);

export interface ReplayFrame {
  label: string;
  columns: number;
  rows: number;
  /** The calls of `requestRender` since the frame before. */
  renders: number;
  /** Neither wrapped nor clipped. They keep their styling, and no other control. */
  lines: string[];
}

export interface ReplayResult {
  /** Frame 0 is the first render, and frame N follows action N. */
  readonly frames: ReplayFrame[];
  readonly last: ReplayFrame;
  readonly modelCalls: ReplayModelCall[];
}

/** A result, or some frames of your choice. */
export interface ReplayRecording {
  readonly frames: readonly ReplayFrame[];
  readonly modelCalls?: readonly ReplayModelCall[];
}

export interface ReplayModelRequest {
  prompt: string;
  model?: string;
  thinking: string;
}

export type ReplayModelAnswer = string | { text: string; model?: string | undefined };

export interface TuiReplaySessionOptions {
  create: ReplayFactory;
  /** 50 by default. */
  columns?: number | undefined;
  /** 35 by default. */
  rows?: number | undefined;
  /** Answers `model` actions. Without it they are refused: the library never calls a provider. */
  runModel?: ((request: ReplayModelRequest) => ReplayModelAnswer | Promise<ReplayModelAnswer>) | undefined;
}

export interface TuiReplayOptions extends TuiReplaySessionOptions {
  actions?: readonly ReplayAction[] | undefined;
}

/** A replay so far, which can be formatted and saved like a finished one. */
export interface TuiReplaySession extends ReplayResult {
  /** Plays an action, after any that came before it, and gives its frame. */
  act(action: ReplayAction): Promise<ReplayFrame>;
  /** Calls the component's `dispose`, if it has one. */
  close(): void;
}
