export * from "./files.ts";
export * from "./frames.ts";
export type { ReplayComponent, ReplayFactory, ReplayHost, ReplayModelCall } from "./player.mts";
export * from "./session.ts";
export type * from "./types.ts";
