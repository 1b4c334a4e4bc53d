// Pi stores an image that its settings block, and takes it out of each request without a word.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export function warnOfBlockedImages(pi: ExtensionAPI): void {
  pi.on("input", ({ images }, ctx) => {
    if (images?.length && pi.getSettings().images?.blockImages) {
      ctx.ui.notify("the model gets no image: Pi's images.blockImages is on", "warning");
    }
  });
}
