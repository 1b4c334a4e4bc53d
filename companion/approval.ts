import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Bridge } from "./bridge.ts";

export function askBeforeRunning(_pi: ExtensionAPI, _bridge: Bridge): void {}
