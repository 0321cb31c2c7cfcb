import type { OutcomeRecord, Receipt } from "../stream/records.ts";
import { compare, parseStored, searchKey } from "./columns.ts";
import type { Page } from "./current.ts";
import type { Queries } from "./database.ts";

/** Best first. A message that is processed again, and fares better, keeps the better outcome. */
export const OUTCOMES = ["accepted", "merge", "skipped", "dead-letter"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What became of one message. It holds no patient data, so a merge's ids are not in it. */
export interface Message extends Receipt {
  outcome: Outcome;
  reason: string | null;
  detail: string | null;
  reports: { id: string; versionId: string }[];
  /** Whether the same bytes were received earlier. */
  duplicate: boolean;
}

export interface MessageQuery extends Page {
  outcome?: Outcome;
  reason?: string;
}

/** Stores the outcome. Gives whether this is the first for its message, and whether its bytes had been seen before. */
export async function saveMessage(queries: Queries, record: OutcomeRecord): Promise<"new" | "duplicate" | "known"> {
  const id = searchKey(record.id);
  const message = describe(record);
  const value = {
    outcome: message.outcome,
    reason: message.reason && searchKey(message.reason),
    json: JSON.stringify(message),
  };
  const stored = await queries
    .selectFrom("messages")
    .select(["outcome", "json"])
    .where("id", "=", id)
    .executeTakeFirst();
  let repeated = false;
  if (!stored) {
    const arrival = { id, digest: searchKey(record.digest), received_ms: Date.parse(record.receivedAt) };
    const original = await findOriginal(queries, arrival.digest);
    const isEarliest = !original || (arrival.received_ms - original.received_ms || compare(id, original.id)) < 0;
    if (original && isEarliest)
      await queries.updateTable("messages").set({ duplicate: 1 }).where("id", "=", original.id).execute();
    await queries
      .insertInto("messages")
      .values({ ...arrival, ...value, duplicate: isEarliest ? 0 : 1 })
      .execute();
    repeated = original !== undefined;
  } else if (
    (OUTCOMES.indexOf(value.outcome) - OUTCOMES.indexOf(stored.outcome) || compare(value.json, stored.json)) < 0
  ) {
    await queries.updateTable("messages").set(value).where("id", "=", id).execute();
  }
  for (const report of message.reports) {
    await queries
      .insertInto("message_reports")
      .values({ report_id: searchKey(report.id), message_id: id })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return stored ? "known" : repeated ? "duplicate" : "new";
}

function findOriginal(queries: Queries, digest: string): Promise<{ id: string; received_ms: number } | undefined> {
  return (
    queries
      .selectFrom("messages")
      .select(["id", "received_ms"])
      .where("digest", "=", digest)
      // Only a literal lets the partial index serve.
      .where((row) => row("duplicate", "=", row.lit(0)))
      .executeTakeFirst()
  );
}

function describe(record: OutcomeRecord): Omit<Message, "duplicate"> {
  const { id, digest, feed, receivedAt, backfill, outcome } = record;
  const { reason, detail } = "reason" in record ? record : { reason: null, detail: null };
  return {
    id,
    digest,
    feed,
    receivedAt,
    backfill,
    outcome,
    reason,
    detail,
    reports: "reports" in record ? record.reports : [],
  };
}

/** Messages, the last received first. */
export async function findMessages(queries: Queries, query: MessageQuery): Promise<Message[]> {
  const { outcome, reason, limit, offset = 0 } = query;
  let found = queries.selectFrom("messages").select(["duplicate", "json"]);
  if (outcome !== undefined) found = found.where("outcome", "=", outcome);
  if (reason !== undefined) found = found.where("reason", "=", searchKey(reason));
  const rows = await found.orderBy("received_ms", "desc").orderBy("id", "desc").limit(limit).offset(offset).execute();
  return rows.map((row) => ({ ...parseStored<Omit<Message, "duplicate">>(row), duplicate: row.duplicate === 1 }));
}
