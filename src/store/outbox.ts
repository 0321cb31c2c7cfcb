import type { Result } from "../pipeline/result.ts";
import type { CurrentRecord } from "../stream/records.ts";
import { parseStored } from "./columns.ts";
import type { Queries } from "./database.ts";

/** Bounds the memory of one relay: the result of the longest report is a few megabytes. */
const BATCH_SIZE = 32;

/** The oldest changes that are not relayed yet. */
export async function readOutbox(queries: Queries): Promise<CurrentRecord[]> {
  const rows = await queries.selectFrom("outbox").selectAll().orderBy("revision").limit(BATCH_SIZE).execute();
  return rows.map((row) => {
    const result = parseStored<Result>(row);
    return { reportId: result.id, revision: row.revision, backfill: row.backfill === 1, result };
  });
}

export async function clearOutbox(queries: Queries, lastRevision: number): Promise<void> {
  await queries.deleteFrom("outbox").where("revision", "<=", lastRevision).execute();
}

export async function countOutbox(queries: Queries): Promise<number> {
  const counted = queries.selectFrom("outbox").select(({ fn }) => fn.countAll<number>().as("count"));
  return (await counted.executeTakeFirstOrThrow()).count;
}
