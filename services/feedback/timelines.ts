import type { Logger } from "pino";
import type { Store } from "../../src/store/store.ts";
import { today } from "../../src/store/timelines/load.ts";
import { markOverdue, markUpgraded, rebuildStale } from "../../src/store/timelines/stale.ts";
import { type Polled, startJob } from "./background.ts";
import type { Relay } from "./relay.ts";

const RETRY_MS = 2000;
/** Besides when the day changes: another replica may store a timeline that it built just before midnight. */
const OVERDUE_EVERY_MS = 60_000;

interface TimelineOptions {
  store: Store;
  relay: Relay;
  log: Logger;
}

/** Rebuilds the timelines that wait: after a burst of reports, after an upgrade, and when a due date has passed. */
export function startTimelineBuilder({ store, relay, log }: TimelineOptions): Polled {
  let markedOn: string | undefined;
  let markedAt = 0;
  const isTimeToMark = (): boolean => today() !== markedOn || performance.now() - markedAt > OVERDUE_EVERY_MS;

  async function mark(): Promise<void> {
    const day = today();
    // Not more often, as two releases that run side by side would undo each other's work.
    if (day !== markedOn) await markUpgraded(store);
    await markOverdue(store);
    [markedOn, markedAt] = [day, performance.now()];
  }

  const job = startJob({
    async step() {
      if (isTimeToMark()) await mark();
      const hasRebuilt = await rebuildStale(store, Date.now());
      if (hasRebuilt) relay.wake();
      return hasRebuilt;
    },
    retryMs: RETRY_MS,
    onFailure: (err, isFirst) =>
      isFirst && log.warn({ err }, "a timeline could not be rebuilt, and will be tried again"),
  });
  return {
    notice({ timelines }) {
      if (timelines || isTimeToMark()) job.wake();
    },
    stop: job.stop,
  };
}
