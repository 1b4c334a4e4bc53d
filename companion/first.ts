// The part of the companion whose handlers must run before those of the user's extensions.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { openBridge } from "./bridge.ts";
import { addMoveCommand } from "./move.ts";
import { lendTerminals } from "./terminal/index.ts";
import { lendDialogsForTrust } from "./trust.ts";
import { reportWithdrawals } from "./withdrawal.ts";

export default function first(pi: ExtensionAPI): void {
  const bridge = openBridge();
  if (!bridge) return;
  lendTerminals(bridge);
  reportWithdrawals(pi);
  if (bridge.role === "help") return;
  lendDialogsForTrust(pi, bridge);
  addMoveCommand(pi);
}
