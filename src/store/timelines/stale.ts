import { type RawBuilder, sql } from "kysely";
import { dayOf } from "../db/columns.ts";
import type { Queries, Selection } from "../db/database.ts";
import type { Store } from "../store.ts";
import { REBUILD } from "./changes.ts";
import { rulesOf, today } from "./load.ts";
import { rebuild } from "./rebuild.ts";

/** Keeps each transaction short, as a live report waits for it. */
const BATCH = { timelines: 50, ms: 25 };
const RETRY_MS = 60_000;

/** Marks the timelines that another release or lexicon built. */
export function markUpgraded(store: Store): Promise<void> {
  return mark(store, sql`rules <> ${rulesOf(store.lexicon)} and rebuild_ms is null`, REBUILD.whenIdle);
}

/** Marks the timelines with an open follow-up whose due date has passed. */
export function markOverdue(store: Store): Promise<void> {
  const isIdle = sql`coalesce(rebuild_ms, ${REBUILD.whenIdle}) = ${REBUILD.whenIdle}`;
  return mark(store, sql`next_due_day < ${dayOf(today())} and ${isIdle}`, Date.now());
}

/** It looks before it writes, as there is nearly always nothing to mark. */
async function mark(store: Store, test: RawBuilder<boolean>, rebuild_ms: number): Promise<void> {
  const any = await store.read((queries) =>
    queries.selectFrom("timelines").select("key").where(test).limit(1).execute(),
  );
  if (any.length > 0)
    await store.write((queries) => queries.updateTable("timelines").set({ rebuild_ms }).where(test).execute());
}

/** Some of the timelines whose time has come by then, those of an upgrade last. */
export function selectStale(queries: Queries, byMs: number): Selection<{ key: string }> {
  const due = queries.selectFrom("timelines").select("key").where("rebuild_ms", "<=", byMs);
  return due.orderBy("rebuild_ms", "desc").limit(BATCH.timelines);
}

/** Rebuilds those. Call it until it gives false. */
export async function rebuildStale(store: Store, byMs: number): Promise<boolean> {
  const due = await store.read((queries) => selectStale(queries, byMs).execute());
  if (due.length === 0) return false;
  let key: string | undefined;
  try {
    await store.write(async (queries) => {
      const deadline = performance.now() + BATCH.ms;
      for ({ key } of due) {
        await rebuild(queries, key, store.lexicon);
        if (performance.now() > deadline) break;
      }
    });
    return true;
  } catch (error) {
    // One that fails must not hold up the others.
    if (key !== undefined) await mark(store, sql`key = ${key}`, Date.now() + RETRY_MS);
    throw error;
  }
}

export async function countStale(queries: Queries): Promise<number> {
  const counted = queries.selectFrom("timelines").select(({ fn }) => fn.countAll<number>().as("count"));
  return (await counted.where("rebuild_ms", "is not", null).executeTakeFirstOrThrow()).count;
}
