import type { Logger } from "pino";
import { Counter, Gauge, type Registry } from "prom-client";
import { addReminders, countCritical, selectDueReminders } from "../../src/store/critical/findings.ts";
import { clearCriticalOutbox, readCriticalOutbox } from "../../src/store/critical/outbox.ts";
import type { Store } from "../../src/store/store.ts";
import { CRITICAL_EVENTS, encodeCritical } from "../../src/stream/critical.ts";
import type { Stream } from "../../src/stream/stream.ts";
import { type Job, type Polled, startJob } from "./background.ts";
import { emptyLogs } from "./erasure.ts";
import type { FeedbackSettings } from "./settings.ts";

const RETRY_MS = 1000;

interface Options {
  settings: FeedbackSettings;
  remindAfterMs: number;
  store: Store;
  stream: Stream;
  registry: Registry;
  log: Logger;
}

/**
 * Moves the events of critical findings to `radthread.critical`, and adds the reminders that are due. It takes no turns
 * with the relay of changes, which may be busy with a backfill. Two replicas may publish one event twice, under one id.
 */
export function startCriticalRelay({ settings, remindAfterMs, store, stream, registry, log }: Options): Job & Polled {
  const events = createMetrics(registry, store);
  let mayRemind = false;

  async function relay(): Promise<boolean> {
    const records = await store.read(readCriticalOutbox);
    if (records.length === 0) return false;
    await stream.publish(records.map(encodeCritical));
    for (const { event, findingId, reportId } of records) {
      if (event !== "erased") events.inc({ event });
      log.info({ event, findingId, reportId }, "an event of a critical finding is published");
    }
    // In one process the webhook goes out meanwhile, and does not wait for this write to reach the disk.
    await new Promise(setImmediate);
    await store.write((queries) => clearCriticalOutbox(queries, records));
    if (records.some(({ event }) => event === "erased")) await emptyLogs(store, settings.data);
    return true;
  }

  async function remind(): Promise<boolean> {
    mayRemind &&= (await store.read((queries) => selectDueReminders(queries, remindAfterMs).execute())).length > 0;
    if (mayRemind) await store.write((queries) => addReminders(queries, remindAfterMs));
    return mayRemind;
  }

  const job = startJob({
    step: async () => (await relay()) || remind(),
    retryMs: RETRY_MS,
    onFailure: (err, isFirst) =>
      isFirst && log.warn({ err }, "cannot relay the events of critical findings, and will keep trying"),
    finishesAtStop: true,
  });
  return {
    wake: job.wake,
    notice({ reminders }) {
      if (!reminders) return;
      mayRemind = true;
      job.wake();
    },
    stop() {
      mayRemind = false;
      return job.stop();
    },
  };
}

function createMetrics(registry: Registry, store: Store): Counter<"event"> {
  const registers = [registry];
  let counting: Promise<Awaited<ReturnType<typeof countCritical>> | undefined> | undefined;
  /** A scrape collects both gauges at once. */
  function count(): NonNullable<typeof counting> {
    counting ??= store
      .measure(countCritical)
      .catch(() => undefined)
      .finally(() => {
        counting = undefined;
      });
    return counting;
  }
  new Gauge({
    name: "radthread_feedback_critical_open_findings",
    help: "Critical findings that nobody has acknowledged; NaN while the database is out of reach",
    registers,
    async collect() {
      this.set((await count())?.open ?? Number.NaN);
    },
  });
  new Gauge({
    name: "radthread_feedback_critical_wait_seconds",
    help: "How long the oldest of them has waited, or 0",
    registers,
    async collect() {
      const oldest = (await count())?.oldest;
      this.set(oldest === null ? 0 : (Date.now() - Date.parse(oldest ?? "")) / 1000);
    },
  });
  const events = new Counter({
    name: "radthread_feedback_critical_events_total",
    help: "Events of critical findings that were published",
    labelNames: ["event"],
    registers,
  });
  for (const event of CRITICAL_EVENTS) events.inc({ event }, 0);
  return events;
}
