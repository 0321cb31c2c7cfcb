import { mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Where tests keep what they fetch. */
export const CACHE = join(import.meta.dirname, "../../.cache");

/** A holder touches its lock far more often than this, so an older one was left by a run that was killed. */
const ABANDONED_AFTER_MS = 60_000;

/** Runs the work while no other test file does so under the same name. */
export async function withCacheLock<T>(name: string, work: () => Promise<T>): Promise<T> {
  const lock = join(CACHE, `${name}.lock`);
  mkdirSync(CACHE, { recursive: true });
  // A recursive mkdir returns a path only to the caller that created it.
  while (mkdirSync(lock, { recursive: true }) === undefined) {
    const touchedMs = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - touchedMs > ABANDONED_AFTER_MS) rmSync(lock, { recursive: true, force: true });
    else await sleep(500);
  }
  const touching = setInterval(() => utimesSync(lock, new Date(), new Date()), ABANDONED_AFTER_MS / 12);
  try {
    return await work();
  } finally {
    clearInterval(touching);
    rmSync(lock, { recursive: true, force: true });
  }
}
