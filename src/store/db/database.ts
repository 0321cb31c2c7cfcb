import { type Expression, type Kysely, SqliteAdapter } from "kysely";
import type { Tables } from "./tables.ts";

export type Queries = Kysely<Tables>;

/** A query that can be run, or be part of another. */
export interface Selection<Row> extends Expression<Row> {
  execute(): Promise<Row[]>;
}

export function dialectOf(queries: Queries): "sqlite" | "postgres" {
  return queries.getExecutor().adapter instanceof SqliteAdapter ? "sqlite" : "postgres";
}

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  /** Names it in errors, without any password. */
  name: string;
  queries: Queries;
  /** A transaction that no other writer runs beside, so that none loses an update and revisions commit in order. */
  write<T>(work: (queries: Queries) => Promise<T>): Promise<T>;
  /** Runs the work unless another process is relaying the outbox. Writers do not wait for it. */
  relayAlone<T>(work: () => Promise<T>): Promise<T | undefined>;
}
