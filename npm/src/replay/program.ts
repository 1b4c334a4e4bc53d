import { spawnSync } from "node:child_process";
import { binaryPath } from "../binary.ts";
import type { ReplayModelCall, Stage, Step } from "./player.mts";
import type { ReplayFrame, ReplayModelRequest } from "./types.ts";

export interface PlannedStep extends Step {
  label: string;
  width: number;
  rows: number;
  question?: ReplayModelRequest;
}

export interface Recording {
  frames: ReplayFrame[];
  model_calls: ReplayModelCall[];
}

/** The reply to each operation of replay/library.go. */
interface Replies {
  plan: { stage: Stage; steps: PlannedStep[] };
  keep: Recording & { bytes: number };
  strip: string;
  text: ReplayFrame;
  timeline: string;
  bundle: string;
  snapshot: string;
}

/** Asks pi-tui-replay. It blocks, so no process outlives the call, and no timer fires in it or is needed for it. */
export function ask<Operation extends keyof Replies>(operation: Operation, request: object): Replies[Operation] {
  const { error, status, signal, stdout, stderr } = spawnSync(binaryPath("pi-tui-replay"), ["library", operation], {
    input: JSON.stringify(request, keepOddNumbers),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status === 0) return JSON.parse(stdout);
  throw new Error(stderr?.trimEnd() || `pi-tui-replay failed: ${error?.message ?? signal}`);
}

/** JSON would make null of NaN, which then counts as not given. */
function keepOddNumbers(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}
