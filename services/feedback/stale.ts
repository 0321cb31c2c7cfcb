import type { Logger } from "pino";
import type { Store } from "../../src/store/store.ts";
import { type Polled, startJob } from "./background.ts";
import type { Relay } from "./relay.ts";

/** A burst of messages is over after this long without one. */
const PAUSE_MS = 250;
/** While messages keep coming, deferred reports wait at most this long. */
const MOST_WAIT_MS = 5000;

export interface StaleFiler extends Polled {
  /** Says that a message was stored, so that its burst may not be over. */
  postpone(): void;
}

/** Works out the reports that the store has deferred, or that an upgrade has marked, whenever the feed pauses. */
export function startStaleFiler({ store, relay, log }: { store: Store; relay: Relay; log: Logger }): StaleFiler {
  const job = startJob({
    async step() {
      const hasFiled = await store.fileStale();
      if (hasFiled) relay.wake();
      return hasFiled;
    },
    retryMs: MOST_WAIT_MS,
    onFailure: (err) => log.warn({ err }, "deferred reports could not be worked out, and will be tried again"),
  });

  let burst: { pause: NodeJS.Timeout; limit: NodeJS.Timeout } | undefined;
  function endBurst(): void {
    clearTimeout(burst?.pause);
    clearTimeout(burst?.limit);
    burst = undefined;
    job.wake();
  }
  return {
    postpone() {
      burst ??= { pause: setTimeout(endBurst, PAUSE_MS).unref(), limit: setTimeout(endBurst, MOST_WAIT_MS).unref() };
      burst.pause.refresh();
    },
    notice({ reports }) {
      if (reports && !burst) job.wake();
    },
    stop: job.stop,
  };
}
