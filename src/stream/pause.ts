import { setTimeout as sleep } from "node:timers/promises";

const FIRST_PAUSE_MS = 100;
/** Short enough that the feed moves again soon after a long outage. */
const LONGEST_PAUSE_MS = 10_000;

/** Waits before another try, twice as long after each failure. Rejects as soon as the signal aborts. */
export function pauseAfter(failures: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS), undefined, { signal });
}
