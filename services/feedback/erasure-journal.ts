import { hostname } from "node:os";
import type { Logger } from "pino";
import { RadthreadError } from "../../src/error.ts";
import type { Lexicon } from "../../src/observation/lexicon.ts";
import { discardTrainingWork } from "../../src/registry/training-work.ts";
import { recordAudit } from "../../src/store/access/audit.ts";
import type { Queries } from "../../src/store/db/database.ts";
import {
  eraseAgain,
  exportTombstones,
  findLostTombstones,
  markOfTombstones,
  type Tombstone,
} from "../../src/store/erasure/restore.ts";
import { readErasedOutbox } from "../../src/store/reports/outbox.ts";
import type { Store } from "../../src/store/store.ts";
import type { CurrentRecord } from "../../src/stream/records.ts";
import type { Journal } from "../../src/stream/stream.ts";
import { type Polled, startJob } from "./background.ts";
import { emptyLogs } from "./erasure.ts";
import { fileJournal, notePlaces } from "./journal-file.ts";
import { openStoreFor } from "./open-store.ts";
import type { FeedbackSettings } from "./settings.ts";

/** The pause after a failure, which is most often an outage or a right that someone has to give. */
const RETRY_MS = 30_000;

const AUDIT_EVENT = { actor: { id: "erasure-journal", name: "erasure journal" }, action: "erase" };

/** Repeats the journal's erasures that the store does not know, as it was restored from before them. */
export async function repeatErasures(store: Store, journal: Pick<Journal, "read">, data: string): Promise<void> {
  const lines = await journal.read();
  const findLost = (queries: Queries): Promise<Tombstone[]> => findLostTombstones(queries, lines);
  if (lines.length === 0 || (await store.read(findLost)).length === 0) return;
  await store.write(async (queries) => {
    // Another replica may have been first.
    const lost = await findLost(queries);
    if (lost.length === 0) return;
    const reports = await eraseAgain(queries, lost, store);
    await recordAudit(queries, { ...AUDIT_EVENT, source: hostname(), reports, detail: "again, after a restore" });
  });
  await discardTrainingWork(data);
  await emptyLogs(store, data);
}

export async function recordErasures(store: Store, journal: Journal): Promise<void> {
  await journal.keep(await store.read(exportTombstones));
}

/** The withdrawals of erased reports that are yet to be relayed, with those that a restore has made due again. */
export async function readDueErasures(settings: FeedbackSettings, lexicon: Lexicon): Promise<CurrentRecord[]> {
  const journal = fileJournal(settings);
  if ((await journal.read()).length === 0) return [];
  const store = await openStoreFor(settings, lexicon);
  try {
    await repeatErasures(store, journal, settings.data);
    return await store.read(readErasedOutbox);
  } finally {
    await store.close();
  }
}

export interface ErasureSync extends Polled {
  /** Puts the store's erasures in the journals now. It throws only if the file cannot be written. */
  record(): Promise<void>;
}

interface SyncOptions {
  store: Store;
  settings: FeedbackSettings;
  /** Besides the file. */
  journal: Journal | undefined;
  log: Logger;
}

/** Gives the store and the journals each other's erasures: before it resolves, and whenever the store's change. */
export async function startErasureSync({ store, settings, journal, log }: SyncOptions): Promise<ErasureSync> {
  const file = fileJournal(settings, (warning) => log.warn(warning));
  const journals = journal ? [file, journal] : [file];
  const logFailure = (err: unknown): void =>
    log.error({ err }, "the journal of erasures is behind, and will be tried again");
  let syncedMark: string | undefined;

  async function sync(): Promise<boolean> {
    const mark = await store.read(markOfTombstones);
    if (mark === syncedMark) return false;
    await repeatErasures(store, file, settings.data);
    await Promise.all(journals.map((one) => recordErasures(store, one)));
    syncedMark = mark;
    return false;
  }

  await store.read((queries) => store.tombstones.checkKeys(queries));
  await notePlaces(settings).catch((err) => log.warn({ err }, "the data folder does not say where its journal is"));
  await repeatErasures(store, file, settings.data);
  // A site that makes its own topics may not have made this one yet. It then holds no erasure to repeat.
  const lines = await journal?.read().catch((error) => {
    if (!(error instanceof RadthreadError && error.code === "bad-setting")) throw error;
    logFailure(error);
  });
  if (lines) await repeatErasures(store, { read: async () => lines }, settings.data);

  const job = startJob({ step: sync, retryMs: RETRY_MS, onFailure: logFailure });
  return {
    async record() {
      await Promise.all([recordErasures(store, file), journal && recordErasures(store, journal).catch(logFailure)]);
    },
    notice({ tombstones }) {
      if (tombstones !== syncedMark) job.wake();
    },
    stop: job.stop,
  };
}
