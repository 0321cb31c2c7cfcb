import type { Logger } from "pino";
import { RadthreadError } from "../../src/error.ts";
import type { Store } from "../../src/store/store.ts";
import { encodePatient } from "../../src/stream/patient-records.ts";
import { encodeCurrent } from "../../src/stream/records.ts";
import type { Stream } from "../../src/stream/stream.ts";
import { type Polled, startJob } from "./background.ts";
import { emptyLogs } from "./erasure.ts";
import type { Metrics } from "./metrics.ts";

const RETRY_MS = 2000;

/** `stop` relays what is left, if the stream takes it. */
export interface Relay extends Polled {
  /** Says that the outbox may have something new, and whether a replay may be due. */
  wake(what?: { replays: boolean }): void;
}

interface RelayOptions {
  store: Store;
  stream: Stream;
  metrics: Metrics;
  log: Logger;
  /** The data folder. */
  data: string;
  /** Called at each `wake`, as the same write may have an event of a critical finding. */
  onWake(): void;
}

/** Keeps moving the outboxes to `radthread.current` and `radthread.patients`, and replays of dead letters to their topics. */
export function startRelay(options: RelayOptions): Relay {
  const { store, stream, metrics, log } = options;
  let mayReplay = true;

  async function relayReplay(): Promise<number> {
    if (!mayReplay) return 0;
    mayReplay = false;
    const replays = await store.relayReplay((record) => stream.publish([record]));
    mayReplay ||= replays > 0;
    return replays;
  }

  const job = startJob({
    step: async () => (await relayChanges(options)) + (await relayReplay()) > 0,
    retryMs: RETRY_MS,
    onFailure(error, isFirst) {
      mayReplay = true;
      metrics.relayFailures.inc();
      const reason = error instanceof RadthreadError ? error.message : "an unexpected error";
      if (isFirst) log.warn(`cannot relay the outbox, and will keep trying: ${reason}`);
    },
    onRecovery: () => log.info("the outbox is being relayed again"),
    finishesAtStop: true,
  });

  function wake({ replays } = { replays: false }): void {
    mayReplay ||= replays;
    options.onWake();
    job.wake();
  }
  return {
    wake,
    notice({ records }) {
      if (records) wake({ replays: true });
    },
    stop() {
      mayReplay = true;
      return job.stop();
    },
  };
}

async function relayChanges({ store, stream, metrics, log, data }: RelayOptions): Promise<number> {
  let hasErasure = false;
  const reports = await store.relayOutbox((records) => {
    hasErasure = records.some(({ erased }) => erased);
    return stream.publish(records.map(encodeCurrent));
  });
  metrics.relayed.inc(reports);
  const timelines = await store.relayPatients((records) => {
    hasErasure ||= records.some(({ erased }) => erased);
    return stream.publish(records.map(encodePatient));
  });
  // The process that erased may have been killed before it emptied the logs.
  if (hasErasure) await emptyLogs(store, data).catch((err) => log.warn({ err }, "erased rows are still in a log file"));
  return reports + timelines;
}
