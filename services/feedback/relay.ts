import type { Logger } from "pino";
import { RadthreadError } from "../../src/error.ts";
import type { Store } from "../../src/store/store.ts";
import { encodeCurrent } from "../../src/stream/records.ts";
import type { Stream } from "../../src/stream/stream.ts";
import type { Metrics } from "./metrics.ts";

/** The pause after a failure, and how soon it finds changes that another replica left. */
const POLL_MS = 2000;

export interface Relay {
  /** Says that the outbox may have something new. */
  wake(): void;
  /** Relays what is left, if the stream takes it. */
  stop(): Promise<void>;
}

/** Keeps moving the outbox to `radthread.current`. */
export function startRelay(parts: { store: Store; stream: Stream; metrics: Metrics; log: Logger }): Relay {
  const { store, stream, metrics, log } = parts;
  let running: Promise<void> | undefined;
  let wanted = false;
  let failing = false;

  async function drain(): Promise<void> {
    try {
      while (wanted) {
        wanted = false;
        const count = await store.relayOutbox((records) => stream.publish(records.map(encodeCurrent)));
        metrics.relayed.inc(count);
        wanted ||= count > 0;
      }
      if (failing) log.info("the outbox is being relayed again");
      failing = false;
    } catch (error) {
      metrics.relayFailures.inc();
      const reason = error instanceof RadthreadError ? error.message : "an unexpected error";
      if (!failing) log.warn(`cannot relay the outbox, and will keep trying: ${reason}`);
      failing = true;
    }
    running = undefined;
  }

  function relay(): Promise<void> {
    wanted = true;
    running ??= drain();
    return running;
  }

  const timer = setInterval(relay, POLL_MS);
  void relay();
  return {
    wake() {
      if (!failing) void relay();
    },
    stop() {
      clearInterval(timer);
      return relay();
    },
  };
}
