import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

const ROOT = resolve(process.env.RADTHREAD_TEST_DATA ?? join(import.meta.dirname, "../../../shared/data"));

/** The path of data that is not ours to ship. Where it is absent, the test is skipped, and says why. */
export function outsideData(context: { skip(note?: string): never }, ...parts: string[]): string {
  const path = join(ROOT, ...parts);
  if (existsSync(path)) return path;
  const note = `outside data ${join(...parts)} is absent: set RADTHREAD_TEST_DATA to the folder that holds it`;
  console.warn(note);
  return context.skip(note);
}
