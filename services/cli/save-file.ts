import { writeFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { RadthreadError } from "../../src/error.ts";

const CAUSES: Record<string, string> = {
  EEXIST: "it exists: name another, or add --force",
  ENOENT: "its folder does not exist",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  ENOSPC: "the disk is full",
  ENAMETOOLONG: "the name is too long",
};

/** Does the writing, and turns a refusal by the file system into one line. */
export async function writing(path: string, write: () => Promise<unknown>): Promise<void> {
  try {
    await write();
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause && "code" in cause)) throw cause;
    // A reader that has seen enough, such as `head`, is no fault.
    if (cause.code === "EPIPE") return;
    throw new RadthreadError("bad-setting", `cannot write ${path}: ${CAUSES[String(cause.code)] ?? cause.code}`, {
      cause,
    });
  }
}

export function print(content: string): Promise<void> {
  return writing("standard output", () => pipeline([content], process.stdout));
}

export function save(path: string, content: string | Buffer, { force }: { force?: boolean }): Promise<void> {
  return writing(path, () => writeFile(path, content, { flag: force ? "w" : "wx" }));
}
