export { binaryPath } from "./binary.ts";
export * from "./replay/index.ts";
export * from "./sandbox/index.ts";
