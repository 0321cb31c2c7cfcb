import { sql } from "kysely";
import type { Message, MessageLedger } from "../api/operations.ts";
import { withTimeout } from "../async.ts";
import { RadthreadError } from "../error.ts";
import type { Lexicon } from "../observation/lexicon.ts";
import type { Report, ReportEvent } from "../report/report.ts";
import type { CurrentResult } from "../result/schema.ts";
import type { PatientRecord } from "../stream/patient-records.ts";
import type { CurrentRecord, OutcomeRecord } from "../stream/records.ts";
import type { StreamRecord } from "../stream/stream.ts";
import { searchKey } from "./db/columns.ts";
import { type Database, dialectOf, type Queries } from "./db/database.ts";
import { explainDatabaseError } from "./db/errors.ts";
import { migrate, readSchemaVersion } from "./db/migrate.ts";
import type { PostgresSettings } from "./db/postgres-connection.ts";
import { openPostgresDatabase } from "./db/postgres-database.ts";
import { checkEmptied, EMPTY_LOG } from "./db/sqlite.ts";
import { openSqliteDatabase } from "./db/sqlite-database.ts";
import { Tombstones } from "./erasure/tombstones.ts";
import { closeResolved, markReplay, readDueReplay } from "./messages/dead-letters.ts";
import { findMessages, type MessageQuery, type Novelty, readLedger, saveMessage } from "./messages/messages.ts";
import { saveMerges, savePatients } from "./patients/patients.ts";
import { findReports, type ReportQuery } from "./reports/current.ts";
import { fileOrDefer, fileStale, firstPin, refileOrDefer } from "./reports/filing.ts";
import { clearOutbox, countOutbox, readOutbox } from "./reports/outbox.ts";
import { saveResult, saveVersion, type TimedResult } from "./reports/results.ts";
import { clearPatientOutbox, readPatientOutbox } from "./timelines/outbox.ts";
import { rebuildChanged } from "./timelines/rebuild.ts";

/** Less than a readiness probe waits. */
const READY_TIMEOUT_MS = 3000;
/** Less than Prometheus waits for a scrape. */
const SCRAPE_TIMEOUT_MS = 8000;

/** A SQLite file or a PostgreSQL URL. */
export type StoreOptions = ({ file: string } | ({ url: string } & PostgresSettings)) & {
  /** Names the observations of a report that is corrected, or joined with its addenda. */
  lexicon?: Lexicon;
  /** Keys the tombstones of erasures, in place of a key that is kept in the store. */
  erasureKey?: string;
};

/** Opens the store, creating or upgrading its tables. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const database = await ("url" in options
    ? openPostgresDatabase(options.url, options)
    : openSqliteDatabase(options.file));
  try {
    await migrate(database);
    return new Store(database, await Tombstones.open(database.queries, options.erasureKey), options.lexicon);
  } catch (error) {
    await database.queries.destroy();
    throw explainDatabaseError(error, database.name);
  }
}

/** Holds what became of messages and reports. Any order or repetition of the same saves ends in the same state. */
export class Store {
  readonly #database: Database;
  readonly tombstones: Tombstones;
  readonly lexicon: Lexicon | undefined;

  constructor(database: Database, tombstones: Tombstones, lexicon?: Lexicon) {
    this.#database = database;
    this.tombstones = tombstones;
    this.lexicon = lexicon;
  }

  /** Gives whether it changed what is current, or was deferred. What was erased is not stored again. */
  saveResult(record: TimedResult): Promise<boolean> {
    const { result, backfill, messageId } = record;
    return this.write(async (queries) => {
      if (!(await this.#admit(queries, result, { backfill }))) return false;
      await saveResult(queries, record, this.lexicon);
      return fileOrDefer(queries, searchKey(result.id), { lexicon: this.lexicon, messageId });
    });
  }

  /** A merge also changes what is current for its patient's reports, and an event for its report. */
  saveOutcome(received: OutcomeRecord): Promise<Novelty> {
    return this.write(async (queries) => {
      const record = await this.tombstones.strip(queries, received);
      const { backfill, receivedAt } = record;
      const options = { lexicon: this.lexicon, messageId: record.id };
      if (record.outcome === "merge") {
        const merges = record.merges.map(({ from, into, move }) => ({
          ...{ from, into },
          ...(move && { move: { ...move, time: move.time ?? receivedAt } }),
        }));
        await savePatients(
          queries,
          merges.flatMap(({ from, into }) => [from, into]),
        );
        await refileOrDefer(queries, await saveMerges(queries, searchKey(record.id), merges), options);
      } else {
        for (const event of record.events ?? []) {
          const isStored = await this.#admit(queries, event, { backfill, receivedAt });
          if (isStored) await fileOrDefer(queries, searchKey(event.id), options);
        }
      }
      const novelty = await saveMessage(queries, record);
      const succeeded = record.outcome === "accepted" || record.outcome === "merge";
      if (succeeded && novelty !== "new") await closeResolved(queries, record);
      return novelty;
    });
  }

  /** Works out some of the reports that were deferred, or that an upgrade marked. Call it until it gives false. */
  async fileStale(): Promise<boolean> {
    const any = await this.read((queries) => queries.selectFrom("stale").select("key").limit(1).executeTakeFirst());
    return any !== undefined && this.write((queries) => fileStale(queries, this.lexicon));
  }

  findReports(query: ReportQuery): Promise<CurrentResult[]> {
    return this.read((queries) => findReports(queries, query));
  }

  findMessages(query: MessageQuery): Promise<Message[]> {
    return this.read((queries) => findMessages(queries, query));
  }

  readLedger(): Promise<MessageLedger> {
    return this.read(readLedger);
  }

  countOutbox(): Promise<number> {
    return this.measure(countOutbox);
  }

  /** Whether the database answers in time, and takes writes. */
  isUp(): Promise<boolean> {
    const asked = this.read(async (queries) => {
      // It changes no row, and a standby refuses it. On SQLite it would wait for any writer.
      if (dialectOf(queries) === "postgres") await sql`update store set revision = 0 where false`.execute(queries);
      else await countOutbox(queries);
    });
    return withTimeout(READY_TIMEOUT_MS, asked).then(
      () => true,
      () => false,
    );
  }

  /** Publishes the oldest changes in the outbox, and only then forgets them. Gives how many. */
  relayOutbox(publish: (records: CurrentRecord[]) => Promise<void>): Promise<number> {
    return this.#relay(async (queries) => {
      const records = await readOutbox(queries);
      const last = records.at(-1);
      if (!last) return 0;
      await publish(records).catch(asOutage);
      await clearOutbox(queries, last.revision);
      return records.length;
    });
  }

  /** The same for changes of timelines. */
  relayPatients(publish: (records: PatientRecord[]) => Promise<void>): Promise<number> {
    return this.#relay(async (queries) => {
      const records = await readPatientOutbox(queries);
      if (records.length === 0) return 0;
      await publish(records).catch(asOutage);
      await clearPatientOutbox(queries, records);
      return records.length;
    });
  }

  /** The same for the oldest replay of a dead letter. */
  relayReplay(publish: (record: StreamRecord) => Promise<void>): Promise<number> {
    return this.#relay(async (queries) => {
      const due = await readDueReplay(queries);
      if (!due) return 0;
      const state = await publish(due.record).then<"sent", "failed">(
        () => "sent",
        // One that can never fit must not hold up the others.
        (error) => (error instanceof RadthreadError && error.code === "too-large" ? "failed" : asOutage(error)),
      );
      await markReplay(queries, due.id, state);
      return 1;
    });
  }

  /** Leaves no deleted row in SQLite's files. PostgreSQL clears its own in its own time. */
  emptyLog(): Promise<void> {
    return this.read(async (queries) => {
      if (dialectOf(queries) !== "sqlite") return;
      checkEmptied((await sql.raw<{ busy: number }>(EMPTY_LOG).execute(queries)).rows[0], this.#database.name);
    });
  }

  close(): Promise<void> {
    return this.#database.queries.destroy();
  }

  /** Queries outside a transaction. Do not call it from inside `write`: SQLite's one connection is then taken. */
  read<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    return this.#explained(work(this.#database.queries));
  }

  /** The same for a metric, so that a silent database does not cost a scrape its other metrics. */
  measure<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    return withTimeout(SCRAPE_TIMEOUT_MS, this.read(work));
  }

  /** One transaction, durable when it resolves. Writers take turns. It ends by rebuilding the timelines that it changed. */
  write<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    const written = this.#database.write(async (queries) => {
      // A newer replica may have upgraded the tables since this one started.
      await readSchemaVersion(queries, this.#database.name);
      const value = await work(queries);
      await rebuildChanged(queries, this.lexicon);
      return value;
    });
    return this.#explained(written);
  }

  /** Stores the version and its patient, unless it was erased. */
  async #admit(
    queries: Queries,
    sent: Report | ReportEvent,
    arrival: { backfill: boolean; receivedAt?: string },
  ): Promise<boolean> {
    const erased = await this.tombstones.check(queries, sent);
    if (erased === "version") return false;
    // An erased report's id is never another patient's.
    const pinnedId = erased === "id" && !("kind" in sent) ? await firstPin(queries, sent) : undefined;
    await saveVersion(queries, sent, { ...arrival, pinnedId });
    await savePatients(queries, sent.patient ? [sent.patient] : []);
    return true;
  }

  async #relay(work: (queries: Queries) => Promise<number>): Promise<number> {
    return (await this.read((queries) => this.#database.relayAlone(() => work(queries)))) ?? 0;
  }

  #explained<T>(work: Promise<T>): Promise<T> {
    return work.catch((error) => Promise.reject(explainDatabaseError(error, this.#database.name)));
  }
}

function asOutage(cause: unknown): never {
  if (cause instanceof RadthreadError) throw cause;
  throw new RadthreadError("unavailable", "the stream did not take the outbox's records", { cause });
}
