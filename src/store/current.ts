import type { Lexicon } from "../observation/lexicon.ts";
import type { Result } from "../pipeline/result.ts";
import { combineVersions } from "./addenda.ts";
import { parseStored, searchKey } from "./columns.ts";
import type { Queries } from "./database.ts";
import { findSurvivor } from "./merges.ts";
import { loadStanding } from "./results.ts";
import { instantOf } from "./version-order.ts";

export interface Page {
  limit: number;
  offset?: number;
}

export interface ReportQuery extends Page {
  accession?: string;
}

/**
 * Works out what is current for the report from all that is stored of it, so that the order of arrival cannot matter.
 * A change goes to the outbox with the next revision. Gives whether there was one.
 */
export async function refreshCurrent(queries: Queries, id: string, lexicon?: Lexicon): Promise<boolean> {
  const standing = await loadStanding(queries, id);
  const combined = combineVersions(standing.results, lexicon);
  if (!combined) return false;
  const result = { ...combined, patient: combined.patient && (await findSurvivor(queries, combined.patient)) };
  const value = { backfill: standing.backfill ? 1 : 0, json: JSON.stringify(result) } as const;
  const before = await queries
    .selectFrom("reports")
    .select(["backfill", "json"])
    .where("id", "=", id)
    .executeTakeFirst();
  if (before?.json === value.json && before.backfill === value.backfill) return false;

  const { revision } = await queries
    .updateTable("store")
    .set((row) => ({ revision: row("revision", "+", 1) }))
    .returning("revision")
    .executeTakeFirstOrThrow();
  const row = { revision, ...searchColumns(result), ...value };
  await (before
    ? queries.updateTable("reports").set(row).where("id", "=", id).execute()
    : queries
        .insertInto("reports")
        .values({ id, ...row })
        .execute());
  await queries
    .insertInto("outbox")
    .values({ revision, report_id: id, ...value })
    .execute();
  return true;
}

function searchColumns({ accession, patient, status, reportTime, messageTime }: Result) {
  return {
    accession: accession && searchKey(accession),
    patient_id: patient && searchKey(patient.id),
    status,
    reported_ms: instantOf(reportTime ?? messageTime) ?? 0,
  };
}

/** Current results, the last reported first. */
export async function findReports(queries: Queries, { accession, limit, offset = 0 }: ReportQuery): Promise<Result[]> {
  const all = queries.selectFrom("reports").select("json");
  const found = accession === undefined ? all : all.where("accession", "=", searchKey(accession));
  const rows = await found.orderBy("reported_ms", "desc").orderBy("id", "desc").limit(limit).offset(offset).execute();
  return rows.map(parseStored<Result>);
}
