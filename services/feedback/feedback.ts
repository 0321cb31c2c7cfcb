import type { FastifyInstance } from "fastify";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import type { Annotator } from "../../src/coref/annotation.ts";
import type { Lexicon } from "../../src/observation/lexicon.ts";
import type { Consumer, Journal, Stream } from "../../src/stream/stream.ts";
import { addAccess } from "./access/access.ts";
import { addApi } from "./api.ts";
import { startPolling } from "./background.ts";
import { startCriticalRelay } from "./critical.ts";
import { startErasureSync } from "./erasure-journal.ts";
import { startIntake } from "./intake.ts";
import { createMetrics } from "./metrics.ts";
import { openStoreFor } from "./open-store.ts";
import { startRelay } from "./relay.ts";
import { startRetention } from "./retention.ts";
import { addAccessRoutes } from "./routes/access.ts";
import { addCriticalRoutes } from "./routes/critical.ts";
import { addCurationRoutes } from "./routes/curation.ts";
import { addDestinationRoutes } from "./routes/destinations.ts";
import { addMemoryRoutes } from "./routes/memory.ts";
import { addModelRoutes } from "./routes/models.ts";
import { addDeadLetterRoutes, addOperationRoutes } from "./routes/operations.ts";
import { addFollowUpRoutes, addTimelineRoutes } from "./routes/patients.ts";
import { addReportRoutes } from "./routes/reports.ts";
import { addReviewRoutes } from "./routes/review.ts";
import { addSearchRoutes } from "./routes/search.ts";
import { addValidationRoutes } from "./routes/validation.ts";
import { type FeedbackSettings, reminderMinutesOf } from "./settings.ts";
import { startStaleFiler } from "./stale.ts";
import { startTimelineBuilder } from "./timelines.ts";

const ROUTE_GROUPS = [
  addAccessRoutes,
  addSearchRoutes,
  addReportRoutes,
  addTimelineRoutes,
  addFollowUpRoutes,
  addReviewRoutes,
  addCriticalRoutes,
  addCurationRoutes,
  addMemoryRoutes,
  addOperationRoutes,
  addDeadLetterRoutes,
  addDestinationRoutes,
  addModelRoutes,
  addValidationRoutes,
];

export interface FeedbackOptions {
  settings: FeedbackSettings;
  stream: Stream;
  /** Where erasures are recorded besides a file, which a replica may not keep. */
  journal?: Journal;
  /** Not yet listening. It gains the routes under /api, and a check of every request's host name. */
  http: FastifyInstance;
  lexicon?: Lexicon;
  /** Reads pasted text. All else works while it is down. */
  annotator?: Annotator;
  registry: Registry;
  log: Logger;
}

export interface Feedback {
  /** Whether the database answers, and takes writes. */
  isReady(): Promise<boolean>;
  /** Call it before the stream closes, as it relays what is left in the outbox. */
  stop(): Promise<void>;
}

/** Stores results, outcomes and dead letters, publishes each change of what is current, and serves the API. */
export async function startFeedback(options: FeedbackOptions): Promise<Feedback> {
  const { settings, stream, journal, http, lexicon, annotator, registry, log } = options;
  const store = await openStoreFor(settings, lexicon);
  // Before anything of a restored store is relayed or served.
  const erasures = await startErasureSync({ store, settings, journal, log }).catch(async (error) => {
    await store.close();
    throw error;
  });
  const metrics = createMetrics(registry, store);
  const remindAfterMs = reminderMinutesOf(settings) * 60_000;
  const critical = startCriticalRelay({ settings, remindAfterMs, store, stream, registry, log });
  const relay = startRelay({ store, stream, metrics, log, data: settings.data, onWake: critical.wake });
  const dependencies = { settings, store, stream, relay, erasures, metrics, annotator, registry, log };

  const running: Consumer[] = [erasures];
  async function stop(): Promise<void> {
    await Promise.all(running.map((one) => one.stop()));
    await Promise.all([critical.stop(), relay.stop()]);
    await store.close();
  }
  try {
    await addAccess(http, dependencies);
    addApi(http, log, (api) => {
      for (const addRoutes of ROUTE_GROUPS) addRoutes(api, dependencies);
    });
    const filer = startStaleFiler(dependencies);
    const timelines = startTimelineBuilder(dependencies);
    const polling = startPolling([erasures, critical, relay, filer, timelines], { store, remindAfterMs, log });
    running.push(filer, timelines, polling);
    for await (const consumer of startIntake({ ...dependencies, filer })) running.push(consumer);
    if (settings.retentionDays) running.push(startRetention(settings.retentionDays, dependencies));
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    isReady: () => store.isUp(),
    stop,
  };
}
