import { isDeepStrictEqual } from "node:util";
import type { CriticalCount, CriticalFinding, CriticalQuery } from "../../api/critical.ts";
import { itemAt } from "../../collections.ts";
import { followCritical, type Tracked } from "../../lifecycle/critical-findings.ts";
import { patientKey } from "../../lifecycle/patient-merges.ts";
import type { ReportState } from "../../lifecycle/report-state.ts";
import { defaultLexicon, type Lexicon } from "../../observation/lexicon.ts";
import { isExample } from "../../report/examples.ts";
import type { CurrentResult, Person } from "../../result/schema.ts";
import { DAY_MS, inBatches, parseStored, searchKey } from "../db/columns.ts";
import type { Queries, Selection } from "../db/database.ts";
import { findSurvivor } from "../patients/patients.ts";
import { addErasure, addEvent } from "./outbox.ts";

/** Keeps each transaction short, and few reminders ahead of a new finding in the outbox. */
const REMINDER_BATCH = 20;

/** A finding hangs on a version, so that it follows its report to another id. */
function selectOfReport(queries: Queries) {
  return queries
    .selectFrom("critical_findings")
    .innerJoin("versions", (join) =>
      join
        .onRef("versions.report_id", "=", "accession_key")
        .onRef("versions.version_id", "=", "critical_findings.version_id"),
    );
}

/**
 * Raises, updates and retracts the report's critical findings, in the transaction that stores what is current.
 * `before` is what was current. Gives whether there is an event to relay.
 */
export async function saveCritical(
  queries: Queries,
  { result, backfill }: ReportState,
  { before, lexicon = defaultLexicon() }: { before: { json: string } | undefined; lexicon?: Lexicon | undefined },
): Promise<boolean> {
  if (backfill || isExample(result)) return false;
  const id = searchKey(result.id);
  const arrived = queries.updateTable("versions").set({ just_live: 0 }).where("filed_id", "=", id);
  const isLive = (await arrived.where("just_live", "=", 1).executeTakeFirst()).numUpdatedRows > 0;
  const rows = await selectOfReport(queries).select("json").where("filed_id", "=", id).orderBy("position").execute();
  if (rows.length === 0 && !result.checks.some(({ kind }) => kind === "critical")) return false;

  const stored = rows.map(parseStored<Tracked>).filter(({ finding }) => finding.state !== "retracted");
  const standing: Tracked[] = [];
  for (const one of stored) {
    const patient = one.finding.patient && (await findSurvivor(queries, one.finding.patient));
    standing.push({ ...one, finding: { ...one.finding, patient } });
  }
  const earlier = before && parseStored<CurrentResult>(before);
  const isReview =
    earlier?.versionId === result.versionId && earlier.review?.correctionId !== result.review?.correctionId;
  const time = new Date().toISOString();
  const { kept, retracted, raised } = followCritical(
    { result, standing, isLive, unreviewed: isReview ? earlier : undefined, raisedBefore: rows.length, time },
    lexicon,
  );
  for (const one of kept) if (!stored.some((old) => isDeepStrictEqual(old, one))) await update(queries, one, time);
  for (const one of retracted) {
    await update(queries, one, time);
    await addEvent(queries, "retracted", one.finding, time);
  }
  for (const one of raised) {
    const times = { raised_ms: Date.parse(time), sent_ms: Date.parse(time) };
    const row = { id: one.finding.id, ...(await findVersion(queries, result)), ...times, ...columnsOf(one, time) };
    await queries.insertInto("critical_findings").values(row).execute();
    await addEvent(queries, "raised", one.finding, time);
  }
  return retracted.length + raised.length > 0;
}

/** A version of the report's present patient: another patient's may be erased on its own. */
async function findVersion(queries: Queries, { id, patient }: CurrentResult) {
  const versions = await queries
    .selectFrom("versions")
    .select(["report_id", "version_id", "owner_key"])
    .where("filed_id", "=", searchKey(id))
    .where("event_ms", "is", null)
    .execute();
  const own = versions.find(({ owner_key }) => owner_key === (patient && patientKey(patient))) ?? itemAt(versions, 0);
  return { accession_key: own.report_id, version_id: own.version_id };
}

function columnsOf(tracked: Tracked, time: string) {
  const { state, patient, raisedAt, acknowledgement, retraction } = tracked.finding;
  const closed = retraction ?? acknowledgement;
  return {
    state,
    patient_key: patient && patientKey(patient),
    position: closed ? Number.MAX_SAFE_INTEGER - Date.parse(closed.time) : Date.parse(raisedAt),
    changed_ms: Date.parse(time),
    json: JSON.stringify(tracked),
  };
}

async function update(queries: Queries, tracked: Tracked, time: string): Promise<void> {
  await queries
    .updateTable("critical_findings")
    .set(columnsOf(tracked, time))
    .where("id", "=", tracked.finding.id)
    .execute();
}

/** Only an open finding changes, so the first person to acknowledge stays named. Undefined for an unknown id. */
export async function acknowledge(
  queries: Queries,
  id: string,
  { by, note }: { by: Person; note: string | null },
): Promise<CriticalFinding | undefined> {
  const row = await queries
    .selectFrom("critical_findings")
    .select("json")
    .where("id", "=", searchKey(id))
    .executeTakeFirst();
  const tracked = row && parseStored<Tracked>(row);
  if (tracked?.finding.state !== "open") return tracked?.finding;
  const time = new Date().toISOString();
  const finding = { ...tracked.finding, state: "acknowledged", acknowledgement: { by, time, note } } as const;
  await update(queries, { ...tracked, finding }, time);
  await addEvent(queries, "acknowledged", finding, time);
  return finding;
}

/** After its first day a finding is due once a day, so that a list which nobody works through does not flood anyone. */
export function selectDueReminders(queries: Queries, afterMs: number): Selection<{ json: string }> {
  const now = Date.now();
  return queries
    .selectFrom("critical_findings")
    .select("json")
    .where("state", "=", "open")
    .where("sent_ms", "<=", now - afterMs)
    .where((row) => row.or([row("raised_ms", ">", now - DAY_MS), row("sent_ms", "<=", now - DAY_MS)]))
    .orderBy("sent_ms")
    .limit(REMINDER_BATCH);
}

/** Adds a reminder for some of the findings that are due. Call it within a write. */
export async function addReminders(queries: Queries, afterMs: number): Promise<void> {
  const now = new Date();
  for (const tracked of (await selectDueReminders(queries, afterMs).execute()).map(parseStored<Tracked>)) {
    const finding = { ...tracked.finding, reminders: tracked.finding.reminders + 1 };
    const changed = { sent_ms: now.getTime(), json: JSON.stringify({ ...tracked, finding }) };
    await queries.updateTable("critical_findings").set(changed).where("id", "=", finding.id).execute();
    await addEvent(queries, "reminded", finding, now.toISOString());
  }
}

/** The open ones, the longest waiting first; then the others, the last closed first. */
export async function listCritical(queries: Queries, query: CriticalQuery): Promise<CriticalFinding[]> {
  const { state, report, limit, offset } = query;
  let found = selectOfReport(queries).select("json").orderBy("position").orderBy("id");
  if (state) found = found.where("state", "=", state);
  if (report) found = found.where("filed_id", "=", searchKey(report));
  return (await found.limit(limit).offset(offset).execute()).map((row) => parseStored<Tracked>(row).finding);
}

export async function countCritical(queries: Queries): Promise<Omit<CriticalCount, "reminderMinutes">> {
  const { open, oldest, changed } = await queries
    .selectFrom("critical_findings")
    .select(({ fn }) => [
      fn.countAll<number>().as("open"),
      fn.min<number | null>("raised_ms").as("oldest"),
      fn.max<number | null>("changed_ms").as("changed"),
    ])
    .where("state", "=", "open")
    .executeTakeFirstOrThrow();
  const timeOf = (ms: number | null): string | null => (ms === null ? null : new Date(ms).toISOString());
  return { open, oldest: timeOf(oldest), changed: timeOf(changed) };
}

/** Deletes the findings of these reports, and those raised for these patients under a report that is now another's. */
export async function eraseCritical(queries: Queries, reports: string[], patientKeys: string[]): Promise<void> {
  const all = selectOfReport(queries).select("json");
  const searches = [
    ...inBatches(reports).map((some) => all.where("filed_id", "in", some)),
    ...inBatches(patientKeys).map((some) => all.where("critical_findings.patient_key", "in", some)),
  ];
  for (const search of searches) {
    for (const { finding } of (await search.execute()).map(parseStored<Tracked>)) {
      await queries.deleteFrom("critical_findings").where("id", "=", finding.id).execute();
      await addErasure(queries, finding);
    }
  }
}
