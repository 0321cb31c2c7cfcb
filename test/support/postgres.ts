import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { dockerAnswers } from "./docker.ts";
import { freePort } from "./ports.ts";
import { postgresPrograms, SERVER_USER } from "./postgres-programs.ts";

const IMAGE = "postgres:17-alpine";

interface Server {
  url: string;
  stop(): Promise<unknown>;
}

export interface Postgres extends Server {
  /** The URL of a new, empty database. */
  createDatabase(): Promise<string>;
}

/** A real PostgreSQL server: in a container where a Docker engine answers, else a process on loopback. */
export async function startPostgres(): Promise<Postgres> {
  const server = (await dockerAnswers()) ? await startContainer() : await startProcess();
  return {
    ...server,
    async createDatabase() {
      const name = `test_${randomUUID().replaceAll("-", "")}`;
      await runSql(server.url, `create database ${name}`);
      return new URL(`/${name}`, server.url).href;
    },
  };
}

/** The rows of one statement, run on a connection of its own. */
export async function runSql(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

async function startContainer(): Promise<Server> {
  const { PostgreSqlContainer } = await import("@testcontainers/postgresql");
  const container = await new PostgreSqlContainer(IMAGE).start();
  return { url: container.getConnectionUri(), stop: () => container.stop() };
}

async function startProcess(): Promise<Server> {
  const programs = await postgresPrograms();
  const folder = mkdtempSync(join(tmpdir(), "radthread-postgres-"));
  if (SERVER_USER) chownSync(folder, SERVER_USER.uid, SERVER_USER.gid);
  const options = { ...SERVER_USER, cwd: folder, env: { ...process.env, LC_ALL: "C" } };
  const password = randomUUID();
  writeFileSync(join(folder, "password"), password, { mode: 0o644 });
  const initdb = [
    "-D",
    "data",
    "-U",
    "radthread",
    "--pwfile=password",
    "-A",
    "scram-sha-256",
    "-E",
    "UTF8",
    "--no-sync",
  ];
  await promisify(execFile)(join(programs, "initdb"), initdb, options);
  const port = await freePort();
  const settings = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", "", "-c", "fsync=off"];
  const server = spawn(join(programs, "postgres"), settings, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "close").finally(() => rmSync(folder, { recursive: true, force: true }));
  let log = "";
  await new Promise<void>((resolve, reject) => {
    server.stderr.on("data", (text) => {
      log += text;
      if (log.includes("ready to accept connections")) resolve();
    });
    ended.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });
  return {
    url: `postgresql://radthread:${password}@127.0.0.1:${port}/postgres`,
    stop() {
      server.kill("SIGINT");
      return ended;
    },
  };
}
