import { sql } from "kysely";
import { z } from "zod";
import { groupByKey, itemAt } from "../../collections.ts";
import { patientKey } from "../../lifecycle/patient-merges.ts";
import { hashId, type PatientId } from "../../report/report.ts";
import type { Result } from "../../result/result.ts";
import { inBatches, parseStored } from "../db/columns.ts";
import type { Queries } from "../db/database.ts";
import type { Tables } from "../db/tables.ts";
import { listReportIds, readReports } from "../reports/current.ts";
import { fileStale } from "../reports/filing.ts";
import { type EraseOptions, removeTargets } from "./erase.ts";
import { type ErasureTargets, findMatchingDeadLetters } from "./targets.ts";
import { TOMBSTONE_NAMES, type Tombstones } from "./tombstones.ts";

export type Tombstone = Tables["tombstones"];

/** A line of a journal: the store's id, which its backups share, then the key's id, the hash and the time in ms. */
const lineSchema = z.tuple([
  z.string(),
  z.string(),
  z.hash("sha256"),
  z
    .string()
    .regex(/^\d{13}$/)
    .transform(Number),
]);

/** Bounds the memory of a search: a report's results can be megabytes. */
const REPORTS_AT_ONCE = 100;

/** Every tombstone, as a line of a journal. */
export async function exportTombstones(queries: Queries): Promise<string[]> {
  const store = await storeIdOf(queries);
  const rows = await queries.selectFrom("tombstones").selectAll().orderBy("erased_ms").execute();
  return rows.map((row) => [store, row.key_id, row.hash, row.erased_ms].join(" "));
}

/** Changes with every erasure, and with a restore that undoes one. */
export const MARK_OF_TOMBSTONES = sql`(select count(*) || ' ' || coalesce(max(erased_ms), 0) from tombstones)`;

export async function markOfTombstones(queries: Queries): Promise<string> {
  const { rows } = await sql<{ mark: string }>`select ${MARK_OF_TOMBSTONES} as mark`.execute(queries);
  return itemAt(rows, 0).mark;
}

/** This store's tombstones among the lines that it does not have. A line that a crash cut short is passed over. */
export async function findLostTombstones(queries: Queries, lines: readonly string[]): Promise<Tombstone[]> {
  const own = await storeIdOf(queries);
  const rows = await queries.selectFrom("tombstones").selectAll().execute();
  const latestMs = new Map(rows.map((row) => [row.hash, row.erased_ms]));
  const lost = new Map<string, Tombstone>();
  for (const line of lines) {
    const [store, key_id = "", hash = "", erased_ms = 0] = lineSchema.safeParse(line.split(" ")).data ?? [];
    if (store !== own || erased_ms <= (latestMs.get(hash) ?? 0)) continue;
    latestMs.set(hash, erased_ms);
    lost.set(hash, { hash, key_id, erased_ms });
  }
  return [...lost.values()];
}

/**
 * Puts the tombstones back and erases what they stand for, which gives the ids of the reports erased. A hash names nothing,
 * so all that is stored is tried against them. They keep their times, so that a patient's later care is still stored.
 */
export async function eraseAgain(
  queries: Queries,
  lost: readonly Tombstone[],
  options: EraseOptions,
): Promise<string[]> {
  const { tombstones, lexicon } = options;
  for (const some of inBatches(lost)) {
    const hashes = some.map(({ hash }) => hash);
    await queries.deleteFrom("tombstones").where("hash", "in", hashes).execute();
    await queries.insertInto("tombstones").values(some).execute();
  }
  await tombstones.checkKeys(queries);
  while (await fileStale(queries, lexicon));
  const patients = await findErasedPatients(queries, tombstones, new Set(lost.map(({ erased_ms }) => erased_ms)));
  const targets = { patients, ...(await findErasedVersions(queries, tombstones)) };
  targets.misfiled.push(...(await findUnfiledEvents(queries, patients)));
  const letters = [
    ...(await findMatchingDeadLetters(queries, targets, {})),
    ...(await findErasedLetters(queries, tombstones)),
  ];
  await removeTargets(queries, { ...targets, letters }, lexicon);
  return targets.reports.map(({ id }) => id);
}

async function storeIdOf(queries: Queries): Promise<string> {
  const { erasure_key } = await queries.selectFrom("store").select("erasure_key").executeTakeFirstOrThrow();
  return hashId("store", erasure_key);
}

/** Only of the erasures at those times: a patient of an earlier one may have come back. */
async function findErasedPatients(queries: Queries, tombstones: Tombstones, times: Set<number>): Promise<PatientId[]> {
  const all = (await queries.selectFrom("patients").select("json").execute()).map(parseStored<PatientId>);
  const found = await tombstones.find(queries, all.map(TOMBSTONE_NAMES.patient));
  return all.filter((patient) => times.has(found.get(TOMBSTONE_NAMES.patient(patient)) ?? 0));
}

/** The versions that would be kept out if they came now. A report with no other goes whole. */
async function findErasedVersions(
  queries: Queries,
  tombstones: Tombstones,
): Promise<Pick<ErasureTargets, "reports" | "misfiled">> {
  const whole: string[] = [];
  const misfiled: ErasureTargets["misfiled"] = [];
  for (let after = ""; ; ) {
    const ids = await listReportIds(queries, { after, limit: REPORTS_AT_ONCE });
    const last = ids.at(-1);
    if (last === undefined) break;
    after = last;
    const rows = await queries
      .selectFrom("versions")
      .innerJoin("results", (join) =>
        join
          .onRef("results.report_id", "=", "versions.report_id")
          .onRef("results.version_id", "=", "versions.version_id"),
      )
      .select(["filed_id", "results.report_id", "results.version_id", "json"])
      .where("filed_id", "in", ids)
      .execute();
    for (const [id, results] of groupByKey(rows, (row) => row.filed_id ?? "")) {
      const versions = new Map(results.map((row) => [row.version_id, row]));
      const erased: ErasureTargets["misfiled"] = [];
      for (const { json, ...version } of versions.values()) {
        if ((await tombstones.check(queries, parseStored<Result>({ json }))) === "version") erased.push(version);
      }
      if (erased.length === versions.size) whole.push(id);
      else misfiled.push(...erased);
    }
  }
  const reports: Result[] = [];
  for (const some of inBatches(whole)) reports.push(...(await readReports(queries, some)));
  return { reports, misfiled };
}

/** Such as the cancellation of an order that never had a report. */
async function findUnfiledEvents(queries: Queries, patients: PatientId[]): Promise<ErasureTargets["misfiled"]> {
  const events = queries
    .selectFrom("versions")
    .select(["report_id", "version_id", "filed_id"])
    .where("filed_id", "is", null);
  const found: ErasureTargets["misfiled"] = [];
  for (const some of inBatches(patients.map(patientKey)))
    found.push(...(await events.where("owner_key", "in", some).execute()));
  return found;
}

async function findErasedLetters(queries: Queries, tombstones: Tombstones): Promise<string[]> {
  const open = await queries.selectFrom("dead_letters").select(["id", "digest"]).where("open", "=", 1).execute();
  const nameOf = ({ digest }: { digest: string }): string => TOMBSTONE_NAMES.bytes(digest);
  const found = await tombstones.find(queries, open.map(nameOf));
  return open.filter((letter) => found.has(nameOf(letter))).map(({ id }) => id);
}
