import { type Expression, sql } from "kysely";
import { itemAt } from "../collections.ts";
import { selectDueReminders } from "./critical/findings.ts";
import type { Queries } from "./db/database.ts";
import { MARK_OF_TOMBSTONES } from "./erasure/restore.ts";
import { selectStale } from "./timelines/stale.ts";

/** Which kinds of work wait in the store. */
export interface Backlog {
  /** A change, an event or a replay that is yet to be published. */
  records: boolean;
  reminders: boolean;
  /** Reports that were deferred, or that an upgrade marked. */
  reports: boolean;
  timelines: boolean;
  /** Changes with every erasure, and with a restore that undoes one. */
  tombstones: string;
}

const RECORDS = sql`(select 1 from outbox union all select 1 from patient_outbox
  union all select 1 from critical_outbox union all select 1 from replays where state = 'due')`;
const REPORTS = sql`(select 1 from stale)`;

export async function readBacklog(queries: Queries, remindAfterMs: number): Promise<Backlog> {
  const any = (rows: Expression<unknown>) => sql`exists ${rows}`;
  const { rows } = await sql<Record<keyof Backlog, unknown>>`select
    ${any(RECORDS)} as records,
    ${any(selectDueReminders(queries, remindAfterMs))} as reminders,
    ${any(REPORTS)} as reports,
    ${any(selectStale(queries, Date.now()))} as timelines,
    ${MARK_OF_TOMBSTONES} as tombstones`.execute(queries);
  // SQLite gives a truth as a number.
  const { records, reminders, reports, timelines, tombstones } = itemAt(rows, 0);
  return {
    records: Boolean(records),
    reminders: Boolean(reminders),
    reports: Boolean(reports),
    timelines: Boolean(timelines),
    tombstones: String(tombstones),
  };
}
