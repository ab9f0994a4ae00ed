/** Runs work that may be asked for again while it is under way. */

import { setTimeout as pause } from "node:timers/promises";

/** One round at a time, and none put off: a log that never stops growing is still followed. */
export function inRounds(round: () => Promise<unknown>, settleMs = 0): () => Promise<void> {
  let [isDue, isRunning] = [false, false];
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    while (isDue) {
      if (settleMs > 0) await pause(settleMs);
      isDue = false;
      await round();
    }
    isRunning = false;
  };
}
